// The tiles of the current item: tapping, dragging and the arrow keys. Text enters the DOM only as text nodes.

const MIN_DRAG_PIXELS = 8;
const MOVE_ANIMATION = { duration: 160, easing: "ease-out" };

function getElement(id) {
  return document.getElementById(id);
}

function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Shows an order of an item's tiles. Each tile is one button, which is in the answer or in its slot of the bank. */
class Board {
  #answer = getElement("answer");
  #bank = getElement("bank");
  #onChange;
  #item;
  #order = [];
  #buttons = [];
  #slots = [];
  #draggedButton;
  /** Whether the next click ends a drag, and so is no tap. */
  #ignoresClick = false;

  /** `onChange` receives each order that the pupil makes, and must pass it to `show`. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  show(item, order, isLocked) {
    const isSameItem = item === this.#item;
    if (!isSameItem) this.#createTiles(item);
    const previousBoxes = this.#buttons.map((button) => button.getBoundingClientRect());
    this.#order = order;
    this.#buttons.forEach((button, tile) => {
      const position = order.indexOf(tile);
      button.textContent = getTileText(item, tile, position);
      button.disabled = isLocked || !this.#isMovable(tile);
      button.setAttribute("aria-describedby", position < 0 ? "add-hint" : "remove-hint");
      if (position < 0 && button.parentNode !== this.#slots[tile]) this.#slots[tile].append(button);
    });
    this.#answer.classList.toggle("complete", order.length === item.tiles.length);
    this.#arrangeAnswer(order.map((tile) => this.#buttons[tile]));
    if (isSameItem && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.#animateFrom(previousBoxes);
  }

  highlightTiles(tiles) {
    this.#buttons.forEach((button, tile) => button.classList.toggle("match", tiles.includes(tile)));
  }

  #isMovable(tile) {
    return !getInitialOrder(this.#item).includes(tile);
  }

  #createTiles(item) {
    this.#item = item;
    this.#buttons = item.tiles.map((_, tile) =>
      createElement("button", {
        className: this.#isMovable(tile) ? "tile" : "tile fixed",
        lang: item.language,
        onclick: () => this.#toggleTile(tile),
        onkeydown: (event) => this.#handleKey(event, tile),
        onpointerdown: (event) => this.#startDrag(event, tile),
      }),
    );
    // Invisible copies reserve the size of each slot and of the full answer, so that nothing shifts under a finger.
    const createSpacer = ({ text }) => createElement("span", { className: "tile spacer" }, text);
    const createMark = () => createElement("span", { className: "mark" }, item.mark);
    this.#slots = item.tiles.map((tile) => createElement("span", { className: "slot" }, createSpacer(tile)));
    this.#bank.replaceChildren(...this.#slots.filter((_, tile) => this.#isMovable(tile)));
    this.#answer.replaceChildren(createMark());
    getElement("answer-spacer").replaceChildren(...item.tiles.map(createSpacer), createMark());
  }

  /** Put `buttons` in the answer. The dragged or focused one is not reinserted, which would end its drag or focus. */
  #arrangeAnswer(buttons) {
    const index = buttons.indexOf(this.#draggedButton ?? document.activeElement);
    const isAnchored = buttons[index]?.parentNode === this.#answer;
    this.#answer.prepend(...(isAnchored ? buttons.slice(0, index) : buttons));
    if (isAnchored) buttons[index].after(...buttons.slice(index + 1));
  }

  #animateFrom(previousBoxes) {
    this.#buttons.forEach((button, tile) => {
      button.getAnimations().forEach((animation) => animation.cancel());
      const box = button.getBoundingClientRect();
      const [x, y] = [previousBoxes[tile].left - box.left, previousBoxes[tile].top - box.top];
      if (!(x || y) || !previousBoxes[tile].width || button === this.#draggedButton) return;
      button.animate({ transform: [`translate(${x}px, ${y}px)`, "none"] }, MOVE_ANIMATION);
    });
  }

  #toggleTile(tile) {
    if (this.#ignoresClick) return;
    if (this.#order.includes(tile)) {
      this.#onChange(this.#order.filter((other) => other !== tile));
      this.#buttons[tile].focus({ preventScroll: true });
      return;
    }
    this.#onChange([...this.#order, tile]);
    const unused = listUnusedTiles(this.#item, this.#order);
    const next = unused.find((other) => other > tile) ?? unused.at(-1);
    (this.#buttons[next] ?? getElement("check")).focus({ preventScroll: true });
  }

  #moveTile(tile, position) {
    const order = this.#order.filter((other) => other !== tile);
    order.splice(Math.max(position, getInitialOrder(this.#item).length), 0, tile);
    if (order.indexOf(tile) !== this.#order.indexOf(tile)) this.#onChange(order);
  }

  /** The arrow keys move the focus. With Shift, they move a placed tile. */
  #handleKey(event, tile) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (event.shiftKey && this.#order.includes(tile)) {
      this.#moveTile(tile, this.#order.indexOf(tile) + step);
      return;
    }
    const tiles = [...this.#order, ...listUnusedTiles(this.#item, this.#order)];
    this.#buttons[tiles[tiles.indexOf(tile) + step]]?.focus();
  }

  #startDrag(start, tile) {
    if (!this.#order.includes(tile) || this.#buttons[tile].disabled || this.#draggedButton || start.button) return;
    const button = this.#buttons[tile];
    const listeners = new AbortController();
    const addListener = (type, listener) => addEventListener(type, listener, { signal: listeners.signal });
    addListener("pointermove", (event) => {
      const distance = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
      if (event.pointerId !== start.pointerId || (!this.#draggedButton && distance < MIN_DRAG_PIXELS)) return;
      this.#draggedButton = button;
      button.classList.add("dragged");
      const origin = this.#answer.getBoundingClientRect();
      const [x, y] = [event.clientX - origin.left, event.clientY - origin.top];
      this.#moveTile(tile, this.#findPosition(tile, x, y));
      button.style.translate = `${x - button.offsetLeft - start.offsetX}px ${y - button.offsetTop - start.offsetY}px`;
    });
    const endDrag = () => {
      listeners.abort();
      this.#ignoresClick = this.#draggedButton === button;
      setTimeout(() => (this.#ignoresClick = false));
      this.#draggedButton = undefined;
      button.classList.remove("dragged");
      button.style.translate = "";
    };
    addListener("pointerup", endDrag);
    addListener("pointercancel", endDrag);
  }

  /** Return the number of other placed tiles that precede the point (`x`, `y`) of the answer in reading order. */
  #findPosition(tile, x, y) {
    const precedesPoint = ({ offsetLeft, offsetTop, offsetWidth, offsetHeight }) =>
      y > offsetTop + 1.2 * offsetHeight || (y > offsetTop - 0.2 * offsetHeight && x > offsetLeft + offsetWidth / 2);
    return this.#order.filter((other) => other !== tile && precedesPoint(this.#buttons[other])).length;
  }
}
