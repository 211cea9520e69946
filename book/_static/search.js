/* Mends Sphinx's search: each page is listed once, with an excerpt of its prose. */
document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const withoutAccents = (text) => text.normalize("NFD").replace(/\p{Mark}/gu, "").toLowerCase();
  const everyMatch = Search._performSearch;

  // Sphinx lists its results from the worst to the best. Each starts with its page and its title.
  Search._performSearch = (query, ...terms) => {
    const named = (result) => withoutAccents(result[1].replace(/^<span.*<\/span>/, "")) === withoutAccents(query.trim());
    const results = everyMatch(query, ...terms).sort((a, b) => named(a) - named(b));
    return results.filter(([page], i) => results.findLastIndex(([other]) => other === page) === i);
  };

  Search.makeSearchSummary = (html, keywords) => {
    const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
    article.querySelectorAll(".math, .made-with, .launch, .toctree-wrapper, .quiz-answers, figure").forEach((part) => part.remove());
    const paragraphs = [...article.querySelectorAll("p, td")].map((paragraph) => paragraph.textContent.replace(/\s+/g, " "));
    const places = (text) => [...keywords].map((word) => withoutAccents(text).indexOf(withoutAccents(word))).filter((at) => at >= 0);
    const best = paragraphs.reduce((a, b) => (places(b).length > places(a).length ? b : a), paragraphs[0] ?? "");
    const start = best.lastIndexOf(" ", (places(best)[0] ?? 0) - 100) + 1, end = best.indexOf(" ", start + 240);
    const textContent = `${start ? "… " : ""}${end < 0 ? best.slice(start) : `${best.slice(start, end)} …`}`;
    return Object.assign(document.createElement("p"), { className: "context", textContent });
  };
});
