/* Folds subtrees, and walks a typed case down the tree. */
const nodes = JSON.parse(document.querySelector("script[type='application/json']").textContent);
const form = document.querySelector("form"), verdict = document.getElementById("verdict");
const partsOf = (number) => document.querySelectorAll(`[data-node="${number}"]`);
const cardOf = (number) => document.querySelector(`.node[data-node="${number}"]`);
const folded = new Set();

function showFolds(number = 0, hidden = false) {
  partsOf(number).forEach((part) => part.classList.toggle("folded", hidden));
  if (!nodes[number].children) return;
  cardOf(number).setAttribute("aria-expanded", !folded.has(number));
  nodes[number].children.forEach((child) => showFolds(child, hidden || folded.has(number)));
}

function valueOf(column) {
  const field = form.querySelector(`[data-column="${column}"]`);
  if (field.value === "") return null;
  if (field.type.startsWith("date")) return field.valueAsNumber / 1000;
  return "single" in field.dataset ? Math.fround(Number(field.value)) : Number(field.value);
}

function valueOfPair({ first, second, weight }) {
  const a = valueOf(first), b = valueOf(second);
  if (a === null || b === null || (weight === null && b === 0)) return null;
  return weight === null ? a / b : a + weight * b;
}

function branchOf(node, value) {
  if (value === null) return -1;
  return node.groups ? node.groups.findIndex((group) => group.includes(value)) : Number(value > node.threshold);
}

function follow() {
  const unreadable = [...form.elements].find((field) => field.validity.badInput);
  if (unreadable) {
    verdict.textContent = `${unreadable.previousSibling.textContent} cannot be read yet.`;
    return;
  }
  const path = [0], reasons = new Set();
  let node = nodes[0];
  while (node.children) {
    const branch = branchOf(node, (typeof node.feature === "number" ? valueOf : valueOfPair)(node.feature));
    reasons.add(branch < 0 ? `${node.name} is missing` : node.words[branch]);
    path.push(node.children[branch < 0 ? node.otherwise : branch]);
    node = nodes[path.at(-1)];
  }
  nodes.forEach((_, number) => partsOf(number).forEach((part) => {
    part.classList.toggle("lit", path.includes(number));
    part.classList.toggle("dim", !path.includes(number));
  }));
  document.querySelectorAll("tr[id]").forEach((row) => row.classList.toggle("lit", row.id === `rule-${node.rule}`));
  path.forEach((number) => folded.delete(number));
  showFolds();
  const cell = (name) => document.querySelector(`#rule-${node.rule} .${name}`).textContent;
  verdict.textContent = `Rule ${node.rule}: the tree says ${cell("answer")}, because ${[...reasons].join(" and ")}. `
    + `This rule's ${verdict.dataset.score} is ${cell("score")}.`;
}

nodes.forEach((node, number) => {
  if (!node.children) return;
  const card = cardOf(number);
  card.setAttribute("role", "button");
  card.tabIndex = 0;
  card.onclick = () => {
    if (!folded.delete(number)) folded.add(number);
    showFolds();
  };
  card.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    card.onclick();
  };
});
showFolds();
form.oninput = follow;
form.onsubmit = (event) => event.preventDefault();
