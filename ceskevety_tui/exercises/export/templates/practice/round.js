// A pupil's progress through the items, and its storage. It uses no DOM.

/** A queue of items. One that is missed is queued again, up to `page.maxAttempts` attempts. */
class Round {
  /** The pupil's name, or "" before the start. */
  name = "";
  /** The first order submitted for each item, or null. It outlasts `restart`. A skipped item has an empty order. */
  firstOrders;
  /** The index of the item of each pending attempt. The first is the current one. */
  queue;
  attemptCounts;
  /** The tiles placed so far for the current item. */
  order;
  /** Whether `order` is submitted, so that its feedback is showing. */
  isSubmitted = false;
  #page;

  constructor(page) {
    this.#page = page;
    this.firstOrders = page.items.map(() => null);
    this.restart();
  }

  /** Return the stored round of `page`, or a new one if storage is blocked, empty or damaged. */
  static load(page) {
    try {
      const round = Object.assign(new Round(page), JSON.parse(localStorage.getItem(page.storageKey)));
      if (round.#isValid()) return round;
    } catch {
      // `save` reports blocked storage.
    }
    return new Round(page);
  }

  /** Store the round, and return whether the browser allowed it. */
  save() {
    try {
      localStorage.setItem(this.#page.storageKey, JSON.stringify(this));
      return true;
    } catch {
      return false;
    }
  }

  /** The current item, or undefined at the end of the round. */
  get item() {
    return this.#page.items[this.queue[0]];
  }

  get isOrderComplete() {
    return this.order.length === this.item.tiles.length;
  }

  /** Whether the submitted item comes again. */
  get isRequeued() {
    return this.queue.lastIndexOf(this.queue[0]) > 0;
  }

  get isRetry() {
    return this.attemptCounts[this.queue[0]] > (this.isSubmitted ? 1 : 0);
  }

  get finishedCount() {
    return this.#page.items.length - new Set(this.queue.slice(this.isSubmitted ? 1 : 0)).size;
  }

  restart() {
    this.queue = [...this.#page.items.keys()];
    this.attemptCounts = this.queue.map(() => 0);
    this.#resetOrder();
  }

  /** Record `order` as the answer to the current item. An empty one skips it. */
  submit(order) {
    const [index] = this.queue;
    this.order = order;
    this.isSubmitted = true;
    this.firstOrders[index] ??= order;
    this.attemptCounts[index] += 1;
    const isMissed = markOrder(this.item, order).verdict !== "accepted";
    if (isMissed && this.attemptCounts[index] < this.#page.maxAttempts) this.queue.push(index);
  }

  advance() {
    this.queue.shift();
    this.#resetOrder();
  }

  #resetOrder() {
    this.order = this.item ? getInitialOrder(this.item) : [];
    this.isSubmitted = false;
  }

  #isValid() {
    const { items } = this.#page;
    const areIndices = (indices, array) => indices.every((index) => Number.isInteger(index) && index in array);
    return (
      typeof this.name === "string" &&
      areIndices(this.queue, items) &&
      areIndices(this.order, this.item?.tiles ?? []) &&
      items.every((item, index) => areIndices(this.firstOrders[index] ?? [], item.tiles)) &&
      items.every((_, index) => Number.isInteger(this.attemptCounts[index]))
    );
  }
}
