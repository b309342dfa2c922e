// Makes a block of code fit any screen. A line wraps under its own start; a drawing shrinks instead.
// The book's pages and the source view both use this. The block's text stays exactly as it was.
"use strict";

// Splits a highlighted block into one element for each line, and returns them.
function splitIntoLines(code) {
  const lines = [document.createElement("span")];
  const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    for (const [index, words] of data.split("\n").entries()) {
      if (index) lines.push(document.createElement("span"));
      const piece = parentElement === code ? new Text() : parentElement.cloneNode();
      piece.textContent = words;
      if (words) lines.at(-1).append(piece);
    }
  }
  const ended = !lines.at(-1).textContent && lines.pop();
  for (const line of lines) {
    // After a transcript's gutter, or else a little further in than the line starts.
    const gutter = line.textContent.match(/^ *(\w+ )?[│┆→] +/);
    line.className = "line";
    line.style.setProperty("--hang", gutter?.[0].length ?? line.textContent.search(/\S|$/) + 2);
  }
  for (const line of ended ? lines : lines.slice(0, -1)) line.append("\n");
  code.replaceChildren(...lines);
  return lines;
}

const wordsOf = (line) => line.textContent.trimEnd();

// Whether these lines would lose their meaning if they wrapped.
function isDrawing(rows) {
  // A gutter, or one word and its description, can wrap well enough. More columns cannot.
  const bare = rows.map((row) => row.replace(/^ *(\w+ )?[│┆]? */, ""));
  const inColumns = bare.filter((row) => /\S {3,}\S/.test(row)).length > 1;
  const fitsAPage = rows.every((row) => row.length <= 100);
  return rows.some((row) => /[┌└]/.test(row)) || (fitsAPage && (inColumns || bare.some((row) => /─[>►]|[<◄]─/.test(row))));
}

function markDrawing(lines) {
  const columns = Math.max(...lines.map((line) => wordsOf(line).length));
  for (const line of lines) {
    line.classList.add("drawn");
    line.style.setProperty("--columns", columns);
  }
}

// Whether these are sentences that the program wrapped for a terminal.
const isProse = (rows) =>
  rows.length > 0 && rows.at(-1).endsWith(".") && rows.slice(0, -1).every((row) => row.length > 65) &&
  !rows.some((row) => /[│┆→{]|\S {2}/.test(row));

function joinProse([first, ...rest]) {
  first.classList.add("prose");
  first.style.setProperty("--hang", first.textContent.search(/\S/));
  for (const line of rest) {
    first.append(...line.childNodes);
    line.remove();
  }
}

// A program's output is judged a paragraph at a time, and a diagram as a whole.
function fitText(code, isOutput) {
  const groups = [[]];
  for (const line of splitIntoLines(code)) {
    const heading = isOutput && wordsOf(line).match(/^([^─]*)(─{4,})$/);
    if (heading) {
      const rule = Object.assign(document.createElement("span"), { className: "rule", textContent: `${heading[2]}\n` });
      line.classList.add("ruled");
      line.replaceChildren(heading[1], rule);
    } else if (isOutput && !wordsOf(line)) groups.push([]);
    else groups.at(-1).push(line);
  }
  for (const lines of groups) {
    if (isDrawing(lines.map(wordsOf))) markDrawing(lines);
    else if (isOutput && isProse(lines.map(wordsOf))) joinProse(lines);
  }
}
