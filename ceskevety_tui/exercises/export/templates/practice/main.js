// The page's three screens (start, item and results), and their event handlers.

const VERDICT_SYMBOLS = { accepted: "✓", wrong: "✕", unlisted: "?", skipped: "–" };

const page = JSON.parse(getElement("page-data").textContent);
const board = new Board(changeOrder);
const typingField = getElement("typing");
let round = Round.load(page);
/** Whether the pupil has opened the results before the end of the round. */
let isPaused = false;

function formatMessage(name, values = {}) {
  return page.messages[name].replace(/\{(\w+)\}/g, (_, field) => values[field]);
}

function getScreen() {
  if (!round.name) return "start";
  return isPaused || !round.item ? "results" : "item";
}

function saveAndRender() {
  getElement("storage-warning").hidden = round.save();
  render();
}

function render() {
  const screen = getScreen();
  for (const element of document.querySelectorAll("[data-screens]")) {
    element.hidden = !element.dataset.screens.includes(screen);
  }
  getElement("pupil").textContent = round.name;
  getElement("progress").value = round.finishedCount;
  if (screen === "item") renderItem();
  if (screen === "results") renderResults();
}

/** Apply `change` to the state, and move the focus to the top of the screen that follows. */
function navigate(change) {
  change();
  typingField.value = "";
  for (const id of ["announcement", "export-status"]) getElement(id).textContent = "";
  saveAndRender();
  scrollTo(0, 0);
  getElement(getScreen() === "start" ? "name" : `${getScreen()}-heading`).focus();
}

function renderItem() {
  const { item, order, isSubmitted } = round;
  const mark = isSubmitted ? markOrder(item, order) : null;
  const position = { position: round.queue[0] + 1, count: page.items.length };
  getElement("item-heading").textContent = formatMessage(round.isRetry ? "retry_heading" : "item_heading", position);
  getElement("item").dataset.verdict = mark?.verdict ?? "";
  for (const id of ["answer-spacer", "bank", "typing-area", "skip", "check"]) getElement(id).hidden = isSubmitted;
  for (const id of ["feedback", "next"]) getElement(id).hidden = !isSubmitted;
  getElement("check").disabled = !round.isOrderComplete;
  typingField.lang = item.language;
  board.show(item, order.length ? order : getInitialOrder(item), isSubmitted);
  renderCompletions();
  if (mark) renderFeedback(item, mark);
}

function renderCompletions() {
  const completions = findCompletions(round.item, round.order, typingField.value);
  const hasNoMatch = !completions.length && splitWords(typingField.value).length > 0;
  board.highlightTiles(completions);
  typingField.setAttribute("aria-invalid", hasNoMatch);
  getElement("typing-error").textContent = hasNoMatch ? formatMessage("no_such_tile") : "";
}

function createSymbol(verdict) {
  const symbol = createElement("span", { className: "symbol" }, VERDICT_SYMBOLS[verdict]);
  symbol.setAttribute("aria-hidden", true);
  return symbol;
}

function createSentence(item, text, className) {
  return createElement("p", { className, lang: item.language }, text);
}

function renderFeedback(item, { verdict, sentence, reasons }) {
  const createNote = (name) => createElement("p", { className: "note" }, formatMessage(name));
  // After a mistake, other orders would distract from its correction.
  const others = verdict === "wrong" ? [] : item.accepted.map(({ text }) => text).filter((text) => text !== sentence);
  getElement("feedback").replaceChildren(
    createElement("h3", {}, createSymbol(verdict), formatMessage(verdict)),
    ...reasons.map((reason) => createElement("p", { className: "reason" }, reason)),
    ...(verdict === "unlisted" ? [createNote("unlisted_note")] : []),
    createSentence(item, sentence, "sentence"),
    ...(others.length ? [createNote("other_orders")] : []),
    ...others.map((text) => createSentence(item, text, "other")),
    ...(round.isRequeued ? [createNote("comes_again")] : []),
  );
}

function renderResults() {
  const marks = page.items.map((item, index) => round.firstOrders[index] && markOrder(item, round.firstOrders[index]));
  const rows = page.items.map((item, index) => {
    const { verdict, sentence, reasons } = marks[index] ?? { verdict: "skipped", reasons: [] };
    const isAccepted = verdict === "accepted";
    const answer = isAccepted ? sentence : formatAnswer(item, round.firstOrders[index] ?? []);
    const label = [formatMessage(marks[index] ? verdict : "unanswered"), reasons.join("; ")].filter(Boolean).join(": ");
    const details = createElement(
      "div",
      {},
      createSentence(item, answer, "answer"),
      createElement("p", { className: isAccepted ? "visually-hidden" : "note" }, label),
      // The key of an item that is still to come is not revealed.
      createSentence(item, sentence && !isAccepted ? sentence : "", "sentence"),
    );
    const row = createElement("li", {}, createSymbol(verdict), details);
    row.dataset.verdict = verdict;
    return row;
  });
  const acceptedCount = marks.filter((mark) => mark?.verdict === "accepted").length;
  getElement("score").textContent = `${acceptedCount} / ${page.items.length}`;
  getElement("first-answers").replaceChildren(...rows);
  getElement("answers-text").value = formatAnswerSheet(page.nameLabel, round.name, page.items, round.firstOrders);
  getElement("resume").hidden = !round.item;
  getElement("restart").hidden = Boolean(round.item);
}

function changeOrder(order) {
  round.order = order;
  saveAndRender();
  getElement("announcement").textContent = formatAnswer(round.item, order) || formatMessage("empty_answer");
}

function submitOrder(order) {
  typingField.value = "";
  round.submit(order);
  saveAndRender();
  getElement("next").focus();
}

function startRound() {
  const field = getElement("name");
  field.value = field.value.replace(/\s+/g, " ").trim();
  if (field.reportValidity()) navigate(() => (round.name = field.value));
}

function placeTypedText(isFinal) {
  const { order, remainder } = placeTypedTiles(round.item, round.order, typingField.value, isFinal);
  if (remainder !== typingField.value && (isFinal || /\s/.test(typingField.value))) typingField.value = remainder;
  if (order.length > round.order.length) changeOrder(order);
  else renderCompletions();
}

/** Handle the keys that work anywhere on the item screen. */
function handleItemKey(event) {
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey; // Windows reports AltGr as Ctrl+Alt.
  if (round.isSubmitted || event.isComposing || isShortcut) return;
  if (event.key === "Backspace" && !typingField.value) {
    if (round.order.length > getInitialOrder(round.item).length) changeOrder(round.order.slice(0, -1));
    typingField.focus();
  } else if (event.key === "Enter" && !event.target.matches("button")) {
    event.preventDefault();
    placeTypedText(true);
    if (round.isOrderComplete && !typingField.value) submitOrder(round.order);
  } else if (/^(\S|Dead)$/u.test(event.key)) {
    typingField.focus();
  }
}

function saveAnswers() {
  // Without a byte order mark, the viewers of phones guess another encoding.
  const file = new Blob(["\ufeff", getElement("answers-text").value], { type: "text/plain" });
  const download = `${document.title.slice(0, 60)} - ${round.name}.txt`;
  createElement("a", { href: URL.createObjectURL(file), download }).click();
  getElement("export-status").textContent = formatMessage("saved");
}

async function copyAnswers() {
  const field = getElement("answers-text");
  try {
    await navigator.clipboard.writeText(field.value);
    getElement("export-status").textContent = formatMessage("copied");
  } catch {
    // Browsers deny the clipboard to a page that is served over plain HTTP, or embedded in another.
    field.hidden = false;
    field.focus();
    field.select();
    getElement("export-status").textContent = formatMessage("copy_manually");
  }
}

function startNewPupil() {
  getElement("confirmation").close();
  getElement("name").value = "";
  isPaused = false;
  navigate(() => (round = new Round(page)));
}

const clickHandlers = {
  begin: startRound,
  check: () => submitOrder(round.order),
  skip: () => submitOrder([]),
  next: () => navigate(() => round.advance()),
  pause: () => navigate(() => (isPaused = true)),
  resume: () => navigate(() => (isPaused = false)),
  restart: () => navigate(() => round.restart()),
  save: saveAnswers,
  copy: copyAnswers,
  "new-pupil": () => getElement("confirmation").showModal(),
  "cancel-reset": () => getElement("confirmation").close(),
  "confirm-reset": startNewPupil,
};
for (const [id, handler] of Object.entries(clickHandlers)) {
  getElement(id).addEventListener("click", (event) => {
    // The second half of a double click would press the button that has replaced the first one.
    if (event.detail < 2) handler();
  });
}

addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  else if (getScreen() === "item" && !getElement("confirmation").open) handleItemKey(event);
  else if (event.key === "Enter" && event.target.id === "name") startRound();
});
// Changing the value during a composition would break a dead key or a phone keyboard's suggestion.
typingField.addEventListener("input", (event) => (event.isComposing ? renderCompletions() : placeTypedText(false)));
typingField.addEventListener("compositionend", () => placeTypedText(false));
// Another tab with this page has changed the stored round.
addEventListener("storage", (event) => {
  if (event.key !== page.storageKey) return;
  round = Round.load(page);
  render();
});

getElement("script-warning").remove();
saveAndRender();
