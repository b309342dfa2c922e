// What the site adds to a page: blocks and tables that fit the screen, and questions to answer.
"use strict";
{
  const make = (tag, className, ...children) => {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  };

  for (const code of document.querySelectorAll("main pre > code")) {
    const source = code.textContent;
    if (code.matches(".language-text")) fitText(code, code.closest(".output") !== null);
    else splitIntoLines(code);
    // mdBook copies this. A last line end would run a pasted command before it has been read.
    Object.defineProperty(code, "innerText", { value: source.trimEnd() });
  }

  // A table that is too wide becomes a card for each row, with the column's name beside each value.
  for (const wrapper of document.querySelectorAll("main .table-wrapper")) {
    const names = [...wrapper.querySelectorAll("th")].map((head) => head.textContent);
    for (const cell of wrapper.querySelectorAll("td")) cell.dataset.column = names[cell.cellIndex];
    let width;
    new ResizeObserver(() => {
      if (width === wrapper.clientWidth) return;
      width = wrapper.clientWidth;
      wrapper.classList.remove("cards");
      wrapper.classList.toggle("cards", wrapper.scrollWidth > width);
    }).observe(wrapper.closest("main"));
  }

  // A question is a bold paragraph, a list of choices, and a `details` that explains each of them.
  function ask(details) {
    const list = details.previousElementSibling;
    const explanations = [...details.querySelectorAll(":scope > ul > li")];
    const question = make("fieldset", "question", make("legend", "", list.previousElementSibling));
    for (const [index, choice] of [...list.children].entries()) {
      const explanation = explanations[index];
      const isRight = explanation.querySelector("strong")?.textContent === "Yes.";
      explanation.firstChild.data = explanation.firstChild.data.replace(/^[A-Z]\. /, "");
      const button = make("button", "", ...choice.childNodes);
      const verdict = Object.assign(make("p", "", ...explanation.childNodes), { hidden: true });
      const item = make("div", "choice", button, verdict);
      item.ariaLive = "polite";
      button.addEventListener("click", () => {
        item.classList.add("chosen", isRight ? "yes" : "no");
        // A wrong choice gives nothing else away, so the learner can choose again.
        for (const shown of isRight ? question.querySelectorAll(".choice > p") : [verdict]) shown.hidden = false;
      });
      question.append(item);
    }
    list.remove();
    details.replaceWith(question);
  }

  for (const details of document.querySelectorAll("main p + ul + details")) {
    if (details.querySelector("summary").textContent === "Answer") ask(details);
  }

  // A trace opens in the book's theme.
  for (const link of document.querySelectorAll('main a[href*="traces/"]')) {
    link.addEventListener("click", () => (link.hash = `1&${getComputedStyle(document.documentElement).colorScheme}`));
  }
}
