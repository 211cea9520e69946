/* A whole tree on as many sheets as it needs, for paper and slides. `place` puts each new one on the page. */
function spreadTree(tree, place) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const root = tree.source.querySelector("li").cloneNode(true);
  root.querySelectorAll(".if").forEach((condition) => condition.classList.add("open"));
  tree.forks(root).forEach((fork) => fork.querySelector(".footing").append(" ", make("b", { className: "fold" })));

  const conditionsAbove = (item) => {
    const parent = item.parentNode?.closest("li"), condition = parent?.querySelector(".if");
    return parent ? [...conditionsAbove(parent), (condition.querySelector(".whole") ?? condition).textContent] : [];
  };
  const clearMarks = (item) => tree.forks(item).forEach((fork) => { fork.querySelector(".fold").textContent = ""; });

  const parts = [{ item: root, path: [] }];
  let sheet;
  for (const [i, { item, path }] of parts.entries()) {
    const from = make("div", { className: "from", hidden: !i }), list = make("ul");
    from.append(make("b", { textContent: `Part ${i + 1}. ` }), path.slice(1).join(" › "));
    list.append(item);
    tree.forks(item).forEach((fork) => fork.removeAttribute("data-folded"));
    clearMarks(item);
    sheet?.view.append(from, list);
    if (sheet?.choose()) continue;  // it fits below the last part

    const full = sheet;
    sheet = tree.source.cloneNode(true);
    sheet.dataset.sheet = root.dataset.rows;
    sheet.querySelector(".view").replaceChildren(from, list);
    full?.settle();
    place(sheet);
    sheet.fit();
    clearMarks(item);
    for (const stub of [item, ...item.querySelectorAll("li")].filter((branch) => branch.matches("[data-folded]:not([data-folded] *)"))) {
      parts.push({ item: stub.cloneNode(true), path: [...path, ...conditionsAbove(stub)] });
      stub.querySelector(".fold").textContent = `→ part ${parts.length}`;
    }
  }
  sheet.settle();
}
