// Draws a recorded run. The run's text only ever becomes text nodes, never markup.
"use strict";

const run = JSON.parse(document.getElementById("run").textContent);
const byId = (id) => document.getElementById(id);

// What is shown of a long value until the reader asks for all of it.
const FOLD = { items: 12, characters: 4000, pieces: 6000, messages: 30, preview: 240, label: 110, name: 24 };
const JSON_WIDTH = 48;
// The least width of a lane, in rem, at which its name can be read.
const LANE_WIDTH = 4.4;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) made.append(typeof child === "string" ? visible(child) : child);
  return made;
}

function button(label, action) {
  const made = element("button", "", label);
  made.addEventListener("click", action);
  return made;
}

// Controls would be invisible, and a bidi override would reorder what follows it.
function visible(text) {
  const unwanted = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;
  const spelled = (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0");
  return text.replaceAll("\r\n", "\n").replace(unwanted, spelled);
}

const shorten = (text, length) => (text.length > length ? text.slice(0, length) + "…" : text);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// The store: see store.rs. A list is its last item and the list before it.

const text = (id) => (id === undefined || id === null ? "" : run.nodes[id]);

function items(id) {
  const found = [];
  for (let node = run.nodes[id]; node.list; node = run.nodes[node.list[0]]) found.push(node.list[1]);
  return found.reverse();
}

const field = (id, name) => run.nodes[id]?.object?.find(([key]) => text(key) === name)?.[1];

// JSON, written straight from the store, so that key order and large numbers stay as they were.

function members(id) {
  const node = run.nodes[id];
  if (node.object) return { brackets: "{}", pairs: node.object };
  if (typeof node === "string" || node.literal) return null;
  return { brackets: "[]", pairs: items(id).map((item) => [undefined, item]) };
}

// The value on one line. It stops soon after `room` characters.
function inline(id, room) {
  const node = run.nodes[id];
  const inside = members(id);
  if (!inside) return node.literal ?? JSON.stringify(node.slice(0, Math.max(room, 0) + 1));
  let line = inside.brackets[0];
  for (const [index, [key, value]] of inside.pairs.entries()) {
    if (line.length > room) return line;
    line += (index ? ", " : "") + (key === undefined ? "" : JSON.stringify(text(key)) + ": ");
    line += inline(value, room - line.length);
  }
  return line + inside.brackets[1];
}

function writeJson(root, pre, whole) {
  let folded = false;
  let pieces = 0;
  let line;
  // Each line is a block of its own, so that a long string wraps under its key.
  const newLine = (indent) => {
    line = pre.appendChild(element("span", "line", " ".repeat(indent)));
    line.style.setProperty("--hang", `${indent + 2}ch`);
  };
  const put = (className, piece) => {
    pieces += 1;
    line.append(element("span", className, piece));
  };
  const fold = (notice) => {
    folded = true;
    put("folded", notice);
  };

  function write(id, indent, column) {
    const node = run.nodes[id];
    const inside = members(id);
    if (node.literal) return put("literal", node.literal);
    if (!inside) {
      const kept = whole ? node : node.slice(0, FOLD.characters);
      put("string", JSON.stringify(kept));
      if (kept.length < node.length) fold(` … ${count(node.length - kept.length, "more character")}`);
      return;
    }
    const { brackets, pairs } = inside;
    const flat = !pairs.length || inline(id, JSON_WIDTH).length + column <= JSON_WIDTH;
    // In a long history it is the last messages that are new.
    const skipped = whole || flat || node.object ? 0 : Math.max(0, pairs.length - FOLD.items);
    put("", brackets[0]);
    if (skipped) {
      newLine(indent + 2);
      fold(`… ${count(skipped, "earlier item")}`);
    }
    for (const [index, [key, value]] of pairs.slice(skipped).entries()) {
      if (index) put("", flat ? ", " : ",");
      if (!flat) newLine(indent + 2);
      if (!whole && pieces > FOLD.pieces) {
        fold("…");
        break;
      }
      const label = key === undefined ? "" : JSON.stringify(text(key)) + ": ";
      if (label) put("key", label);
      // Every request of the newer era repeats it, and it would push the rest out of view.
      if (!whole && text(key) === "_meta") fold("{…}");
      else write(value, indent + 2, flat ? 0 : indent + 2 + label.length);
    }
    if (!flat) newLine(indent);
    put("", brackets[1]);
  }

  newLine(0);
  write(root, 0, 0);
  return folded;
}

// A titled block. `fill` says whether it left something out.
function block(title, className, fill, whole = false) {
  const pre = element("pre", className);
  const section = element("div", "", element("h3", "", title), pre);
  if (fill(pre, whole)) {
    section.append(button("Show all", () => section.replaceWith(block(title, className, fill, true))));
  }
  return section;
}

const jsonBlock = (title, id) => block(title, "", (pre, whole) => writeJson(id, pre, whole));

const textBlock = (title, words, className) =>
  block(title, className, (pre, whole) => {
    const shown = visible(whole ? words : shorten(words, FOLD.characters));
    pre.append(element("span", "", shown));
    pre.style.setProperty("--columns", shown.split("\n").reduce((most, line) => Math.max(most, line.length), 1));
    pre.classList.toggle("boxed", className === "exhibit" && shown.includes("┌"));
    return !whole && words.length > FOLD.characters;
  });

// Each kind of step: between which lanes it runs, what it means, and what its parts are called.

const KINDS = {
  prompt: { from: "user", to: "host", text: "The task",
    about: "The user gives the host a task.",
    delegated: "A subagent is given a task, and a history of its own." },
  added: { from: "host", to: "host", text: "What it wrote",
    about: "The host writes in the user's place. The model reads this as part of a prompt." },
  request: { from: "host", to: "model", wire: "The body that was sent", payload: "The same, in the host's own shape",
    about: "The model remembers nothing, so the host sends the whole history and the tools again." },
  reply: { from: "model", to: "host", text: "What it said", wire: "The body that came back", payload: "As the host keeps it",
    about: "The model replies with words, or asks for tools. It runs nothing itself." },
  answer: { from: "host", to: "user", text: "The answer",
    about: "The reply asked for no tool, so the loop ends.",
    delegated: "Its work is done. Only this answer goes back, and none of its history." },
  call: { from: "user", to: "host", payload: "The call",
    about: "A call that no model made. It takes the same path as a model's." },
  check: { from: "host", to: "gate", payload: "The call",
    about: "Every call passes the gate just before it runs." },
  decision: { from: "gate", to: "host", text: "The gate's reason", payload: "The call",
    about: "The gate decides. A refusal goes back to the model as a result." },
  result: { from: "host", to: "host", text: "What came of it", payload: "The result",
    about: "The host has the call's result." },
  to_server: { from: "client", to: "server", wire: "The JSON-RPC message",
    about: "The host's client talks to its one server. The model is not part of this." },
  from_server: { from: "server", to: "client", wire: "The JSON-RPC message",
    about: "The server talks to its client. It never learns which model is in use." },
  server_log: { from: "server", to: "server",
    about: "What the server wrote to its stderr, or the raw text of what was not a clean message." },
  exhibit: { from: "host", to: "host", about: "The program shows this." },
  note: { from: "host", to: "host", text: "The note", about: "The host tells the user something." },
  warning: { from: "host", to: "host", text: "The warning", about: "Something went wrong, and the run goes on." },
  failure: { from: "host", to: "host", text: "Why", about: "The run ended here." },
};

const steps = run.steps.filter((step) => step.kind !== "heading");
const parties = (...kinds) => [...new Set(steps.filter((s) => kinds.includes(s.kind)).map((s) => s.party))];
// By name, since servers start side by side and either may speak first.
const servers = parties("to_server", "from_server", "server_log").sort((a, b) => text(a).localeCompare(text(b)));
const models = parties("request").map(text);

const agents = [...new Set(steps.map((step) => step.agent))].filter((agent) => agent !== undefined);

// The parts of a demo. `first` is the index of a part's first step.
const parts = [];

const CONVERSING = ["prompt", "added", "request", "call"];

const historyOf = (step) => (step?.history === undefined ? [] : items(step.history));

// What each step takes from those before it.
function readSteps() {
  const latest = new Map();
  // Where the program has an agent of its own, those with names work for it, and not for the user.
  const hasOwnAgent = steps.some((step) => step.agent === undefined && CONVERSING.includes(step.kind));
  let index = 0;
  for (const step of run.steps) {
    if (step.kind === "heading") {
      parts.push(Object.assign(step, { first: index }));
      continue;
    }
    Object.assign(step, { index: index++, part: parts.at(-1), previous: latest.get(step.agent) });
    latest.set(step.agent, step);
    step.delegated = hasOwnAgent && step.agent !== undefined;
    if (step.part && !step.delegated && CONVERSING.includes(step.kind)) step.part.afresh ??= historyOf(step).length < 2;
  }
  // A part that starts no conversation of its own is about the one before it.
  for (const step of steps) if (step.part && !step.part.afresh) step.history ??= step.previous?.history;
}

// The model is on one side of the host and the servers on the other, so no arrow can join them.
// Where there is no room for a lane each, the clients share one, then the servers, then the agents.
function lanesFor(room) {
  const some = (role, owners, shared) =>
    shared && owners.length > 1 ? [{ role, shared }] : owners.map((owner) => ({ role, owner }));
  const sharing = (level) => [
    { role: "user" },
    { role: "model" },
    { role: "host" },
    ...some("agent", agents, level > 2),
    ...(steps.some((step) => step.kind === "decision") ? [{ role: "gate" }] : []),
    ...some("client", servers, level > 0),
    ...some("server", servers, level > 1),
  ];
  return [0, 1, 2].map(sharing).find((lanes) => lanes.length <= room) ?? sharing(3);
}

let lanes = [];

function roles(step) {
  const own = { host: step.agent === undefined ? "host" : "agent", user: step.delegated ? "host" : "user" };
  return [KINDS[step.kind].from, KINDS[step.kind].to].map((role) => own[role] ?? role);
}

const owner = (step, role) => (role === "agent" ? step.agent : step.party);
const ownerName = (id) => shorten(text(id), FOLD.name);

const ends = (step) =>
  roles(step).map((role) =>
    lanes.findIndex((lane) => lane.role === role && (lane.owner === undefined || lane.owner === owner(step, role))));

const tone = (step) => (step.good === false ? "bad" : roles(step)[0]);

function place(made, at, span = 0) {
  made.style.setProperty("--at", at);
  made.style.setProperty("--span", span);
  return made;
}

// Prose in which `backticks` mark code.
const prose = (className, words) =>
  element("p", className, ...words.split("`").map((part, i) => (i % 2 ? element("code", "", part) : part)));

function drawLanes() {
  byId("sheet").style.setProperty("--lanes", lanes.length);
  const outside = lanes.filter((lane) => lane.role === "server").length;
  const inside = lanes.length - outside - 2;
  // A size bar stops short of the clients, or it would seem to join the model to a server.
  const clients = lanes.filter((lane) => lane.role === "client").length;
  byId("sheet").style.setProperty("--beyond", Math.max(clients + outside - 1, 0));
  const group = (label, at, span) => {
    const made = element("div", "group", label);
    made.style.gridColumn = `${at + 1} / span ${span}`;
    byId("lanes").append(made);
  };
  group(inside > 1 ? "inside the host program" : "this program", 2, inside);
  if (outside) group(servers.length > 1 ? "other programs" : "another program", 2 + inside, outside);
  byId("rows").append(place(element("div", "inside"), 2, inside));

  for (const [at, lane] of lanes.entries()) {
    lane.head = element("div", `lane ${lane.role}`, lane.role);
    if (lane.owner !== undefined) lane.head.append(element("small", "", ownerName(lane.owner)));
    if (lane.shared) lane.head.append(element("small", "", `× ${(lane.role === "agent" ? agents : servers).length}`));
    byId("lanes").append(lane.head);
    byId("rows").append(place(element("div", "lifeline"), at));
  }
}

// Whose step it is, if its lanes do not say.
function tag(step) {
  const shared = ends(step).map((at) => lanes[at]).find((lane) => lane.shared && lane.role !== "client");
  return shared ? [element("b", "owner", ownerName(owner(step, shared.role))), " "] : [];
}

// A request's size, part by part. All bars have one scale, so that they can be compared.

const tokens = (step) => (step.parts ?? []).reduce((sum, part) => sum + part.tokens, 0);
const largest = steps.reduce((most, step) => Math.max(most, tokens(step)), 1);
const partNames = [...new Set(steps.flatMap((step) => step.parts ?? []).map((part) => part.name))];
const shade = (part) => `shade${partNames.indexOf(part.name) % 9}`;
const figure = (number) => number.toLocaleString("en");

function bar(step, scale) {
  const piece = (part) => {
    const made = element("i", shade(part));
    made.style.width = `${(100 * part.tokens) / scale}%`;
    made.title = visible(`${text(part.name)}: ${figure(part.tokens)}`);
    return made;
  };
  return element("span", "bar", ...step.parts.filter((part) => part.tokens).map(piece));
}

function sizeBlock(step) {
  const entry = (part) => element("li", "", element("i", shade(part)), `${text(part.name)} `, element("b", "", figure(part.tokens)));
  const limit = step.window ? `, of a window of ${figure(step.window)}` : "";
  return element("div", "size",
    element("h3", "", `An estimated ${figure(tokens(step))} tokens${limit}`),
    bar(step, Math.max(tokens(step), step.window ?? 1)),
    element("ul", "", ...step.parts.map(entry)));
}

function drawRows() {
  if (text(run.intro)) byId("rows").append(prose("intro", text(run.intro)));
  for (const step of run.steps) {
    if (step.kind === "heading") {
      step.row = element("div", "chapter", element("h2", "", text(step.label)), prose("", text(step.text)));
      byId("rows").append(step.row);
      continue;
    }
    const [from, to] = ends(step);
    step.row = element("div", `row ${tone(step)}`,
      element("span", "number", String(step.index + 1)),
      element("span", "label", ...tag(step), shorten(text(step.label), FOLD.label)),
      element("span", "arrow"));
    if (step.parts) {
      step.row.append(element("span", "weight", bar(step, tokens(step)), `≈${figure(tokens(step))}`));
      step.row.style.setProperty("--share", tokens(step) / largest);
    }
    step.row.classList.toggle("alone", from === to);
    step.row.classList.toggle("aside", step.kind === "exhibit" || step.kind === "note");
    step.row.classList.toggle("leftward", to < from);
    step.row.classList.toggle("late", from + to + 1 > lanes.length);
    step.row.classList.toggle("returns", step.answers !== undefined || step.kind === "answer");
    step.row.addEventListener("click", () => go(step.index));
    byId("rows").append(place(step.row, Math.min(from, to), Math.abs(to - from)));
  }
}

function drawDiagram() {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const fitting = lanesFor(byId("diagram").offsetWidth / (LANE_WIDTH * rem));
  if (fitting.length === lanes.length) return;
  lanes = fitting;
  byId("lanes").replaceChildren();
  byId("rows").replaceChildren();
  drawLanes();
  drawRows();
}

function drawParts() {
  for (const [at, part] of parts.entries()) {
    part.button = button(String(at + 1), () => goToPart(at));
    part.button.title = part.button.ariaLabel = visible(text(part.label));
    part.button.disabled = steps[part.first]?.part !== part;
  }
  byId("parts").append(...parts.map((part) => part.button), element("output", ""));
  byId("parts").hidden = !parts.length;
}

// What a reader looks for first, lifted out of its envelope.
function gist(step) {
  if (step.kind === "reply") {
    const calls = items(field(field(step.payload, "assistant"), "calls"));
    return calls.map((call) => jsonBlock(`It asks for ${text(field(call, "name"))}`, field(call, "arguments")));
  }
  const [sent, got] = [field(field(step.wire, "params"), "arguments"), field(field(step.wire, "result"), "content")];
  if (step.kind === "to_server" && sent !== undefined) return [jsonBlock("The arguments", sent)];
  if (step.kind === "from_server" && got !== undefined) return [jsonBlock("The content", got)];
  return step.parts ? [sizeBlock(step)] : [];
}

function drawDetail(step) {
  const kind = KINDS[step.kind];
  const named = (role) =>
    ({ model: text(step.party), server: `server ${text(step.party)}`, agent: `agent ${text(step.agent)}` })[role] ?? role;
  const route = [...new Set(roles(step))].map(named).join(" → ");
  const about = (step.delegated && kind.delegated) || kind.about;
  const shown = [element("h2", tone(step), `${step.index + 1}. ${route}`), element("p", "about", about)];
  if (step.usage) {
    const { input, cached, output } = step.usage;
    shown.push(element("p", "about", `Tokens: ${input} in, of which ${cached} cached; ${output} out.`));
  }
  if (step.answers !== undefined) {
    const { index } = run.steps[step.answers];
    shown.push(button(`Answers step ${index + 1}`, () => go(index)));
  }
  const [label, className] = [text(step.label), step.kind === "exhibit" ? "exhibit" : ""];
  if (step.text !== undefined) shown.push(textBlock(kind.text ?? label, text(step.text), className));
  if (step.lines !== undefined) shown.push(textBlock(label, items(step.lines).map(text).join("\n"), ""));
  shown.push(...gist(step));
  if (step.wire !== undefined) shown.push(jsonBlock(kind.wire, step.wire));
  if (step.payload !== undefined) {
    const alone = step.kind === "request" && step.wire === undefined;
    shown.push(jsonBlock(alone ? "What the model is given" : kind.payload ?? label, step.payload));
  }
  byId("detail").replaceChildren(...shown);
  byId("detail").scrollTop = byId("side").scrollTop = 0;
}

// Messages are named and numbered as in the transcript, from 0.
function drawMessage(id, number, isNew) {
  const line = (className, words) => element("p", className, shorten(words.trimEnd(), FOLD.preview));
  const [user, reply, results] = ["user", "assistant", "results"].map((name) => field(id, name));
  let role, name, lines;
  if (user !== undefined) {
    const from = field(id, "from");
    [role, name] = from === undefined ? ["user", "user"] : ["host", `from: ${text(from)}`];
    lines = [line("", text(user))];
  } else if (reply !== undefined) {
    const call = (id) => `${text(field(id, "name"))} ${inline(field(id, "arguments"), FOLD.preview)}`;
    const calls = items(field(reply, "calls")).map((id) => line("machine", call(id)));
    [role, name, lines] = ["model", "assistant", [line("", text(field(reply, "text"))), ...calls]];
  } else {
    const piece = (id) => shorten(text(field(id, "text")) || `[${text(field(id, "type"))}]`, FOLD.preview);
    const result = (id) => `${text(field(id, "status"))}: ${items(field(id, "content")).map(piece).join(" ")}`;
    [role, name, lines] = ["host", "results", items(results).map((id) => line("machine", result(id)))];
  }
  return element("div", `message ${role}${isNew ? " new" : ""}`, element("b", "", `[${number}] ${name}`), ...lines);
}

function drawHistory(step, whole = false) {
  const [now, before] = [historyOf(step), historyOf(step.previous)];
  const first = whole ? 0 : Math.max(0, now.length - FOLD.messages);
  const whose = step.agent === undefined ? "" : ` of ${ownerName(step.agent)}`;
  const shown = [element("h2", "", `History${whose}: ${now.length ? count(now.length, "message") : "empty"}`)];
  if (first) shown.push(button(`Show ${count(first, "earlier message")}`, () => drawHistory(step, true)));
  for (let at = first; at < now.length; at++) shown.push(drawMessage(now[at], at, now[at] !== before[at]));
  byId("history").replaceChildren(...shown);
  byId("history").scrollTop = whole ? 0 : byId("history").scrollHeight;
}

let current = 0;

function go(index) {
  if (!steps.length) return;
  steps[current].row.removeAttribute("aria-current");
  current = Math.min(Math.max(index, 0), steps.length - 1);
  const step = steps[current];
  step.row.setAttribute("aria-current", "step");
  const active = ends(step);
  lanes.forEach((lane, at) => lane.head.classList.toggle("active", active.includes(at)));
  for (const part of parts) part.button.ariaPressed = part === step.part;
  byId("parts").lastChild.value = visible(text(step.part?.label));
  byId("slider").value = current + 1;
  byId("position").value = `${current + 1} / ${steps.length}`;
  byId("back").disabled = current === 0;
  byId("forward").disabled = current === steps.length - 1;
  drawDetail(step);
  drawHistory(step);
  byId("diagram").style.scrollPaddingTop = `${byId("lanes").offsetHeight}px`;
  if (current === 0) byId("diagram").scrollTop = 0;
  else if (current === step.part?.first) step.part.row.scrollIntoView({ block: "nearest" });
  step.row.scrollIntoView({ block: "nearest" });
  remember();
}

function goToPart(at) {
  if (!parts[at]) return;
  parts[at].row.scrollIntoView({ block: "start" });
  go(parts[at].first);
}

// The address holds the step and the theme, as in #29&dark, so a reload or a copied link has both.

const root = document.documentElement.dataset;
let pending;

function remember() {
  // Browsers refuse a flood of changes, such as a key that is held down would make.
  clearTimeout(pending);
  pending = setTimeout(() => history.replaceState(null, "", `#${current + 1}${root.theme ? `&${root.theme}` : ""}`), 80);
}

function followLink() {
  const [step, theme] = location.hash.slice(1).split("&");
  if (["light", "dark"].includes(theme)) root.theme = theme;
  go((Number.parseInt(step, 10) || 1) - 1);
}

function switchTheme() {
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
  remember();
}

// Scrolls the pane that was last chosen with Tab, or else the step's own.
function scroll(lines) {
  const panes = [document.querySelector("section:focus-visible"), byId("detail"), byId("side")];
  panes.find((pane) => pane && getComputedStyle(pane).overflowY === "auto").scrollBy(0, lines * 20);
}

function listen() {
  const forward = () => go(current + 1);
  const back = () => go(current - 1);
  const nextPart = () => goToPart(parts.findIndex((part) => part.first > current));
  const previousPart = () => goToPart(parts.findLastIndex((part) => part.first < current));
  // A presenter's clicker sends Page Up and Page Down.
  const keys = {
    ArrowRight: forward, PageDown: forward, j: forward,
    ArrowLeft: back, PageUp: back, k: back,
    ArrowDown: () => scroll(3), ArrowUp: () => scroll(-3),
    "]": nextPart, "[": previousPart,
    Home: () => go(0), End: () => go(steps.length - 1), t: switchTheme, T: switchTheme,
  };
  for (let number = 1; number <= 9; number++) keys[number] = () => goToPart(number - 1);
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
  byId("forward").addEventListener("click", forward);
  byId("back").addEventListener("click", back);
  byId("theme").addEventListener("click", switchTheme);
  byId("slider").max = steps.length;
  byId("slider").addEventListener("input", (event) => go(event.target.valueAsNumber - 1));
  window.addEventListener("hashchange", followLink);
  window.addEventListener("resize", () => (drawDiagram(), go(current)));
}

readSteps();
document.title = byId("title").textContent = visible(text(run.title));
byId("models").append(visible(models.length ? `Model: ${models.join(", ")}` : ""));
const [moral, why] = servers.length
  ? ["No arrow runs between the model and a server.", "Each of them talks only to the host."]
  : ["The model only asks.", "It is the host that acts."];
byId("moral").append(element("strong", "", moral), " ", element("span", "why", why),
  element("span", "keys", `← → step · ↑ ↓ scroll${parts.length ? " · [ ] part" : ""}`));
drawParts();
drawDiagram();
listen();
followLink();
if (!steps.length) {
  const why = run.finished ? "This run had no steps to show." : "The run is still going, or was killed.";
  byId("detail").append(element("h2", "", why));
}
