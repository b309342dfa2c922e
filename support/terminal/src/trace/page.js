// Draws a recorded run. The run's text only ever becomes text nodes, never markup.
"use strict";

const run = JSON.parse(document.getElementById("run").textContent);
const byId = (id) => document.getElementById(id);

// What is shown of a long value until the reader asks for all of it.
const FOLD = { items: 12, characters: 4000, pieces: 6000, messages: 30, preview: 240 };
const JSON_WIDTH = 56;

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

const field = (id, name) => run.nodes[id].object?.find(([key]) => text(key) === name)?.[1];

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
      write(value, indent + 2, flat ? 0 : indent + 2 + label.length);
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
    pre.append(visible(whole ? words : shorten(words, FOLD.characters)));
    return !whole && words.length > FOLD.characters;
  });

// Each kind of step: between which lanes it runs, what it means, and what its parts are called.

const KINDS = {
  prompt: { from: "user", to: "host", text: "What the user said",
    about: "The user gives the host a task." },
  request: { from: "host", to: "model", wire: "The body that was sent", payload: "The same, in the host's own shape",
    about: "The model remembers nothing, so the host sends the whole history and the tools again." },
  reply: { from: "model", to: "host", text: "What it said", wire: "The body that came back", payload: "As the host keeps it",
    about: "The model replies with words, or asks for tools. It runs nothing itself." },
  answer: { from: "host", to: "user", text: "The answer",
    about: "The reply asked for no tool, so the loop ends." },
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

// The model is on one side of the host and the servers on the other, so no arrow can join them.
const lanes = [
  { role: "user" },
  { role: "model" },
  { role: "host" },
  ...(steps.some((step) => step.kind === "decision") ? [{ role: "gate" }] : []),
  ...servers.map((party) => ({ role: "client", party, name: text(party) })),
  ...servers.map((party) => ({ role: "server", party, name: text(party) })),
];

function ends(step) {
  const lane = (role) => lanes.findIndex((l) => l.role === role && (l.party ?? step.party) === step.party);
  return [lane(KINDS[step.kind].from), lane(KINDS[step.kind].to)];
}

const tone = (step) => (step.good === false ? "bad" : KINDS[step.kind].from);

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
  const inside = lanes.length - servers.length - 2;
  const group = (label, at, span) => {
    const made = element("div", "group", label);
    made.style.gridColumn = `${at + 1} / span ${span}`;
    byId("lanes").append(made);
  };
  group(inside > 1 ? "inside the host program" : "this program", 2, inside);
  if (servers.length) group(servers.length > 1 ? "other programs" : "another program", 2 + inside, servers.length);
  byId("rows").append(place(element("div", "inside"), 2, inside));

  for (const [at, lane] of lanes.entries()) {
    lane.head = element("div", `lane ${lane.role}`, lane.role);
    if (lane.name) lane.head.append(element("small", "", lane.name));
    lane.head.title = visible(lane.name ?? lane.role);
    byId("lanes").append(lane.head);
    byId("rows").append(place(element("div", "lifeline"), at));
  }
}

const tag = (step) => (step.agent === undefined ? [] : [element("b", "agent", shorten(text(step.agent), 24)), " "]);

function drawRows() {
  if (text(run.intro)) byId("rows").append(prose("intro", text(run.intro)));
  let number = 0;
  for (const step of run.steps) {
    if (step.kind === "heading") {
      byId("rows").append(element("div", "chapter", element("h2", "", text(step.label)), prose("", text(step.text))));
      continue;
    }
    const [from, to] = ends(step);
    const index = (step.index = number++);
    step.row = element("div", `row ${tone(step)}`,
      element("span", "number", String(number)),
      element("span", "arrow"),
      element("span", "label", ...tag(step), shorten(text(step.label), 200)));
    step.row.classList.toggle("alone", from === to);
    step.row.classList.toggle("aside", step.kind === "exhibit" || step.kind === "note");
    step.row.classList.toggle("leftward", to < from);
    step.row.classList.toggle("late", from + to + 1 > lanes.length);
    step.row.classList.toggle("returns", step.answers !== undefined || step.kind === "answer");
    step.row.addEventListener("click", () => go(index));
    byId("rows").append(place(step.row, Math.min(from, to), Math.abs(to - from)));
  }
}

function drawDetail(step) {
  const kind = KINDS[step.kind];
  const named = (role) => ({ model: text(step.party), server: `server ${text(step.party)}` })[role] ?? role;
  const route = kind.from === kind.to ? named(kind.from) : `${named(kind.from)} → ${named(kind.to)}`;
  const parts = [element("h2", tone(step), `${step.index + 1}. ${route}`), element("p", "about", kind.about)];
  if (step.agent !== undefined) parts.push(element("p", "about", "Agent: ", element("b", "", text(step.agent))));
  if (step.usage) {
    const { input, cached, output } = step.usage;
    parts.push(element("p", "about", `Tokens: ${input} in, of which ${cached} cached; ${output} out.`));
  }
  if (step.answers !== undefined) {
    const { index } = run.steps[step.answers];
    parts.push(button(`Answers step ${index + 1}`, () => go(index)));
  }
  const [label, className] = [text(step.label), step.kind === "exhibit" ? "exhibit" : ""];
  if (step.text !== undefined) parts.push(textBlock(kind.text ?? label, text(step.text), className));
  if (step.lines !== undefined) parts.push(textBlock(label, items(step.lines).map(text).join("\n"), ""));
  if (step.wire !== undefined) parts.push(jsonBlock(kind.wire, step.wire));
  if (step.payload !== undefined) {
    const alone = step.kind === "request" && step.wire === undefined;
    parts.push(jsonBlock(alone ? "What the model is given" : kind.payload ?? label, step.payload));
  }
  byId("detail").replaceChildren(...parts);
  byId("detail").scrollTop = byId("side").scrollTop = 0;
}

function drawMessage(id, number, isNew) {
  const line = (className, words) => element("p", className, shorten(words.trimEnd(), FOLD.preview));
  const [user, reply, results] = ["user", "assistant", "results"].map((name) => field(id, name));
  let role, name, lines;
  if (user !== undefined) {
    [role, name, lines] = ["user", "user", [line("", text(user))]];
  } else if (reply !== undefined) {
    const call = (id) => `${text(field(id, "name"))} ${inline(field(id, "arguments"), FOLD.preview)}`;
    const calls = items(field(reply, "calls")).map((id) => line("machine", call(id)));
    [role, name, lines] = ["model", "model", [line("", text(field(reply, "text"))), ...calls]];
  } else {
    const piece = (id) => shorten(text(field(id, "text")) || `[${text(field(id, "type"))}]`, FOLD.preview);
    const result = (id) => `${text(field(id, "status"))}: ${items(field(id, "content")).map(piece).join(" ")}`;
    [role, name, lines] = ["host", "results", items(results).map((id) => line("machine", result(id)))];
  }
  return element("div", `message ${role}${isNew ? " new" : ""}`, element("b", "", `${number} · ${name}`), ...lines);
}

function drawHistory(step, whole = false) {
  const history = (step) => (step?.history === undefined ? [] : items(step.history));
  const previous = steps.findLast((other) => other.index < step.index && other.agent === step.agent);
  const [now, before] = [history(step), history(previous)];
  const first = whole ? 0 : Math.max(0, now.length - FOLD.messages);
  const parts = [element("h2", "", `History: ${now.length ? count(now.length, "message") : "empty"}`)];
  if (first) parts.push(button(`Show ${count(first, "earlier message")}`, () => drawHistory(step, true)));
  for (let at = first; at < now.length; at++) parts.push(drawMessage(now[at], at + 1, now[at] !== before[at]));
  byId("history").replaceChildren(...parts);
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
  byId("slider").value = current + 1;
  byId("position").value = `${current + 1} / ${steps.length}`;
  byId("back").disabled = current === 0;
  byId("forward").disabled = current === steps.length - 1;
  drawDetail(step);
  drawHistory(step);
  if (current === 0) byId("diagram").scrollTop = 0;
  step.row.querySelector(".arrow").scrollIntoView({ block: "nearest", inline: "nearest" });
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
}

function listen() {
  const forward = () => go(current + 1);
  const back = () => go(current - 1);
  // A presenter's clicker sends Page Up and Page Down.
  const keys = {
    ArrowRight: forward, ArrowDown: forward, PageDown: forward, j: forward,
    ArrowLeft: back, ArrowUp: back, PageUp: back, k: back,
    Home: () => go(0), End: () => go(steps.length - 1), t: switchTheme, T: switchTheme,
  };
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
  const followLink = () => go((Number.parseInt(location.hash.slice(1), 10) || 1) - 1);
  window.addEventListener("hashchange", followLink);
  followLink();
}

document.title = byId("title").textContent = visible(text(run.title));
byId("models").append(visible(models.length ? `Model: ${models.join(", ")}` : ""));
const [moral, why] = servers.length
  ? ["No arrow runs between the model and a server.", "Each of them talks only to the host."]
  : ["The model only asks.", "It is the host that acts."];
byId("moral").append(element("strong", "", moral), " ", element("span", "why", why),
  element("span", "keys", " Step with ← and →, or click a row."));
drawLanes();
drawRows();
listen();
if (!steps.length) {
  const why = run.finished ? "This run had no steps to show." : "The run is still going, or was killed.";
  byId("detail").append(element("h2", "", why));
}
