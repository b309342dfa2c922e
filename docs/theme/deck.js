// Turns the page of slides into a deck. Each heading begins a slide, and a quotation is its notes.
"use strict";
{
  const [root, main] = [document.documentElement, document.querySelector("main")];
  const slides = [];
  for (const part of [...main.children]) {
    if (part.matches("h2")) slides.push(main.appendChild(document.createElement("section")));
    // What comes before the first slide is about the deck, and not in it.
    if (slides.length) slides.at(-1).append(part);
    else part.remove();
  }
  for (const code of main.querySelectorAll("pre > code")) {
    // Every block here is an excerpt, so the marks at its ends say nothing.
    code.textContent = code.textContent.replace(/^(\/\/ )?\.\.\.\n|(?<=\n)(\/\/ )?\.\.\.\n?$/g, "");
    if (code.matches(".language-rust")) hljs.highlightBlock(code);
    splitIntoLines(code);
  }

  // The address names the slide, so a reload keeps its place. A second window follows the first.
  const otherWindows = new BroadcastChannel(location.pathname);
  const place = () => Math.max(0, slides.findIndex((slide) => `#${slide.firstChild.id}` === location.hash));
  function show(hash) {
    history.replaceState(null, "", hash);
    slides.forEach((slide, at) => slide.classList.toggle("shown", at === place()));
    document.querySelector("output").value = `${place() + 1} / ${slides.length}`;
  }
  function go(at) {
    if (!slides[at]) return;
    show(`#${slides[at].firstChild.id}`);
    otherWindows.postMessage(location.hash);
  }
  otherWindows.onmessage = ({ data }) => show(data);
  addEventListener("hashchange", () => go(place()));
  show(location.hash);

  if (matchMedia("(prefers-color-scheme: dark)").matches) root.classList.add("dark");
  const [next, previous] = [() => go(place() + 1), () => go(place() - 1)];
  const keys = {
    arrowright: next, pagedown: next, " ": next,
    arrowleft: previous, pageup: previous,
    home: () => go(0),
    end: () => go(slides.length - 1),
    n: () => root.classList.toggle("notes"),
    d: () => root.classList.toggle("dark"),
    p: () => print(),
  };
  addEventListener("keydown", (event) => {
    const act = keys[event.key.toLowerCase()];
    const pressesAButton = event.key === " " && event.target.matches("button");
    if (!act || pressesAButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
  for (const button of document.querySelectorAll("nav button")) {
    button.addEventListener("click", (event) => {
      keys[button.value.toLowerCase()]();
      if (event.detail) button.blur(); // After a click of the mouse, Space still moves on.
    });
  }
}
