// Events are delegated to the document, so one copy of this script serves every section.
(() => {
  if (window.refchoicePageLoaded) return;
  window.refchoicePageLoaded = true;

  const CARD_GAP = 8;
  const COLORS = ["0", "1", "2", "3", "4", "5"];
  const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

  const findAll = (root, selector) => [...root.querySelectorAll(selector)];
  const findPage = (event) => event.target.closest?.(".refchoice-page");
  const isPressed = (button) => button.getAttribute("aria-pressed") === "true";

  /** The chains view also shows findings. */
  function getMarkSelector(page) {
    const { view } = page.dataset;
    return view === "chains"
      ? ".mark:is([data-chains]:not(.filtered), [data-findings])"
      : `.mark[data-${view}]`;
  }

  function hideCard(page) {
    page.querySelector(".card").replaceChildren();
    findAll(page, ".highlighted").forEach((mark) => mark.classList.remove("highlighted"));
  }

  function highlightChain(page, chain) {
    findAll(page, `.mark[data-chain="${chain}"]`).forEach((mark) => mark.classList.add("highlighted"));
  }

  function showCard(page, mark) {
    const card = page.querySelector(".card");
    const { view } = page.dataset;
    mark.classList.add("highlighted");
    if (view === "chains") highlightChain(page, mark.dataset.chain);
    for (const name of view === "chains" ? [view, "findings"] : [view]) {
      mark.dataset[name]?.split("\n").forEach((line, index) => {
        const element = card.appendChild(document.createElement("div"));
        element.textContent = line;
        element.classList.toggle("title", index === 0);
      });
    }
    positionCard(page, card, mark);
  }

  /** Put the card below the mark, or above it if only that fits. */
  function positionCard(page, card, mark) {
    const pageBox = page.getBoundingClientRect();
    const markBox = mark.getBoundingClientRect();
    const height = card.offsetHeight + CARD_GAP;
    const isAbove =
      markBox.bottom + height > Math.min(pageBox.bottom, window.innerHeight) &&
      markBox.top - height > Math.max(pageBox.top, 0);
    const left = Math.min(markBox.left - pageBox.left, pageBox.width - card.offsetWidth);
    card.style.left = `${Math.max(left, 0)}px`;
    card.style.top = `${(isAbove ? markBox.top - height : markBox.bottom + CARD_GAP) - pageBox.top}px`;
  }

  function previewElement(page, element) {
    hideCard(page);
    const mark = element.closest(getMarkSelector(page));
    const item = element.closest(".list button");
    if (mark) showCard(page, mark);
    else if (item?.dataset.chain) highlightChain(page, item.dataset.chain);
    else if (item) {
      const target = findTarget(page, item);
      const { top, bottom } = target.getBoundingClientRect();
      if (top > 0 && bottom < window.innerHeight) showCard(page, target);
    }
  }

  function findTarget(page, item) {
    return page.querySelector(`.mark[data-range="${item.dataset.target}"]`);
  }

  function switchView(page, view) {
    hideCard(page);
    page.dataset.view = view;
    for (const button of findAll(page, "[data-switch]")) {
      button.setAttribute("aria-pressed", button.dataset.switch === view);
    }
    for (const panel of findAll(page, ".panel")) panel.hidden = panel.dataset.panel !== view;
  }

  /** Color the selected chains, or the longest ones if none is selected, and collapse the rest. */
  function applyFilter(page) {
    const items = findAll(page, ".list [data-chain]");
    const selected = items.filter(isPressed).map((item) => item.dataset.chain);
    const isFiltered = selected.length > 0;
    const colored = isFiltered ? selected : COLORS.map((_, index) => `${index + 1}`);
    // Chains are numbered by length, and the longest keep their own colors.
    const unused = COLORS.filter((_, index) => !colored.includes(`${index + 1}`));
    const colors = new Map(colored.map((chain) => [chain, COLORS[chain - 1] ?? unused.shift() ?? "0"]));
    for (const element of findAll(page, "[data-chain]")) {
      const color = colors.get(element.dataset.chain);
      if (color) element.dataset.color = color;
      else delete element.dataset.color;
      element.classList.toggle("filtered", isFiltered && !color);
    }
    for (const paragraph of findAll(page, ".paragraph")) {
      const isEmpty = !paragraph.textContent;
      paragraph.classList.toggle("filtered", isFiltered && !isEmpty && !paragraph.querySelector("[data-color]"));
    }
    page.querySelector(".reset").hidden = !isFiltered;
  }

  function toggleChain(page, element) {
    const item = page.querySelector(`.list [data-chain="${element.dataset.chain}"]`);
    item.setAttribute("aria-pressed", !isPressed(item));
    applyFilter(page);
    const mark = element === item ? page.querySelector(`.mark[data-chain="${item.dataset.chain}"]`) : element;
    mark.scrollIntoView({ block: "nearest" });
    previewElement(page, element);
  }

  function clearFilter(page) {
    findAll(page, ".list [data-chain]").forEach((item) => item.setAttribute("aria-pressed", false));
    applyFilter(page);
  }

  function activateElement(page, element) {
    const button = element.closest("button");
    const mark = page.dataset.view === "chains" && element.closest(".mark[data-chain]:not(.filtered)");
    if (button?.dataset.switch) switchView(page, button.dataset.switch);
    else if (button?.dataset.chain) toggleChain(page, button);
    else if (button?.dataset.target) {
      findTarget(page, button).scrollIntoView({ block: "nearest" });
      previewElement(page, button);
    } else if (button) {
      clearFilter(page);
      page.querySelector(".list").focus();
    } else if (mark && getSelection().isCollapsed) toggleChain(page, mark);
  }

  /** The list and the text are one tab stop each. Return the element that `key` moves to. */
  function findNextElement(page, current, key) {
    const group = current.closest(".list, .text");
    if (!group) return undefined;
    const selector = group.matches(".list") ? "button" : getMarkSelector(page);
    const elements = findAll(group, selector).filter((element) =>
      element.checkVisibility({ visibilityProperty: true }),
    );
    if (key === "Home" || key === "End") return elements.at(key === "Home" ? 0 : -1);
    if (!STEPS[key]) return undefined;
    const index = elements.indexOf(current);
    if (index >= 0) return elements[index + STEPS[key]] ?? current;
    return elements.find((element) => element.getBoundingClientRect().top > 0) ?? elements[0];
  }

  function handleKey(page, event) {
    const { key, target } = event;
    const next = findNextElement(page, target, key);
    if (next) {
      next.scrollIntoView({ block: "nearest" });
      next.focus();
      if (next.dataset.target) activateElement(page, next);
    } else if (key === "Escape") {
      hideCard(page);
      clearFilter(page);
    } else if (key === "Enter" && target.matches(".mark")) activateElement(page, target);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function addListener(type, handler) {
    const listener = (event) => findPage(event) && handler(findPage(event), event);
    document.addEventListener(type, listener, true);
  }

  // Scrolling under a resting pointer fires "mouseover", which would replace the keyboard's card.
  let hoveredElement;
  addListener("mousemove", (page, { target }) => {
    if (target !== hoveredElement) previewElement(page, target);
    hoveredElement = target;
  });
  addListener("mouseleave", (page, { target }) => {
    if (target !== page) return;
    hoveredElement = undefined;
    hideCard(page);
  });
  addListener("focusin", (page, event) => previewElement(page, event.target));
  addListener("focusout", hideCard);
  addListener("click", (page, event) => activateElement(page, event.target));
  addListener("keydown", (page, event) => {
    if (!(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)) handleKey(page, event);
  });
})();
