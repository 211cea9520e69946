/* A tree that is too large for its slide goes on over further ones. */
addEventListener("load", () => {
  for (const tree of document.querySelectorAll(".picture > xai-tree:has([data-folded])")) {
    const first = tree.closest("section");
    let slide;
    tree.remove();
    const blank = first.cloneNode(true);
    blank.querySelector("h2").append(", continued");
    blank.querySelectorAll(".text > :not(.caption)").forEach((part) => part.remove());
    spreadTree(tree, (sheet) => {
      slide = slide?.insertAdjacentElement("afterend", blank.cloneNode(true)) ?? first;
      slide.querySelector(".picture").append(sheet);
    });
  }
  const footers = document.querySelectorAll("footer");
  footers.forEach((footer, i) => footer.append(` · ${i + 1} / ${footers.length}`));
});

/* Left and right always turn the slide. A slider has up and down, and its buttons. */
addEventListener("keydown", (event) => {
  const step = { ArrowRight: 1, ArrowLeft: -1, PageDown: 1, PageUp: -1 }[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  document.activeElement.blur();
  document.querySelectorAll("xai-plot.enlarged").forEach((plot) => plot.enlarge(false));
  document.querySelectorAll("section")[Math.round(scrollY / innerHeight) + step]?.scrollIntoView();
});

/* Windows with the same deck keep in step, so one can be on the projector and one show the notes. */
const windows = new BroadcastChannel(location.pathname);
addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() === "n" && !event.ctrlKey && !event.metaKey) document.body.classList.toggle("with-notes");
  if (event.defaultPrevented) windows.postMessage(Math.round(scrollY / innerHeight));
});
windows.onmessage = ({ data }) => document.querySelectorAll("section")[data]?.scrollIntoView();
