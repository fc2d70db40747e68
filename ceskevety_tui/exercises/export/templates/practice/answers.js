// Compares a tile order with the key, matches typed text to tiles, and formats the saved answers. It uses no DOM.
// An order is an array of indices into `item.tiles`. The data's fields are defined in practice_page.py.

// Matches a digit with a decimal separator, as its group, or a punctuation mark other than an apostrophe.
const PUNCTUATION = /(\d(?:[.:]|,(?!\d{3}))(?=\d))|[,.;:!?…"„“”‚«»()[\]{}*_—–|/<>=-]/g;
const APOSTROPHES = /[’‘´ʼ`]/g;

/** Return the order before any tile is placed: the given first tile, if the item has one. */
function getInitialOrder(item) {
  return item.hasFixedStart ? [0] : [];
}

function listUnusedTiles(item, order) {
  return [...item.tiles.keys()].filter((tile) => !order.includes(tile));
}

function getTileText(item, tile, position) {
  return position === 0 ? item.tiles[tile].capitalized : item.tiles[tile].text;
}

/** Return the text of `order`, with the final mark if it is complete. */
function formatAnswer(item, order) {
  const text = order.map((tile, position) => getTileText(item, tile, position)).join(" ");
  return order.length === item.tiles.length ? text + item.mark : text;
}

/** Return the verdict on `order`, the key's sentence to show with it, and the reasons of a wrong one. */
function markOrder(item, order) {
  const spelling = order.map((tile) => item.tiles[tile].spelling).join("");
  const accepted = item.accepted.find((candidate) => candidate.spelling === spelling);
  if (accepted) return { verdict: "accepted", sentence: accepted.text, reasons: [] };
  const mistake = item.mistakes.find((candidate) => candidate.spelling === spelling);
  if (mistake) return { verdict: "wrong", sentence: mistake.better, reasons: mistake.reasons };
  return { verdict: order.length ? "unlisted" : "skipped", sentence: item.accepted[0].text, reasons: [] };
}

function splitWords(text) {
  return text.split(/\s+/).filter((word) => normalizeLoosely(word));
}

/** Return `text` in lowercase, with no punctuation but apostrophes and decimal separators. */
function normalizeExactly(text) {
  const withoutMarks = text.replace(APOSTROPHES, "'").replace(PUNCTUATION, "$1").replaceAll(",", ".");
  return withoutMarks.normalize("NFC").toLowerCase();
}

/** Return `text` as `normalizeExactly` does, but also without apostrophes and diacritics. */
function normalizeLoosely(text) {
  return normalizeExactly(text).normalize("NFD").replace(/[\u0300-\u036f']/g, "");
}

/** Return the unused tiles that start with `text`, the closest match first. */
function findCompletions(item, order, text) {
  const typed = splitWords(text).join(" ");
  const getText = (tile) => splitWords(item.tiles[tile].text).join(" ");
  const hasPrefix = (tile, normalize) => normalize(getText(tile)).startsWith(normalize(typed));
  return listUnusedTiles(item, order)
    .filter((tile) => typed && hasPrefix(tile, normalizeLoosely))
    .sort(
      (first, second) =>
        getText(first).length - getText(second).length ||
        hasPrefix(second, normalizeExactly) - hasPrefix(first, normalizeExactly),
    );
}

/**
 * Append the tiles that `text` spells to `order`, by longest match. Return the new order and the remaining text.
 * Unless `isFinal`, words that may continue into a longer tile remain. If it is, a prefix selects its tile.
 */
function placeTypedTiles(item, order, text, isFinal) {
  const words = splitWords(text);
  const unfinished = isFinal || /\s$/.test(text) ? "" : text.match(/\S*$/)[0];
  if (normalizeLoosely(unfinished)) words.pop();
  const result = [...order];
  const countWords = (tile) => splitWords(item.tiles[tile].text).length;
  const getRemainder = () => [...words, unfinished].join(" ");
  while (words.length) {
    const completions = findCompletions(item, result, getRemainder());
    if (!isFinal && completions.some((tile) => countWords(tile) > words.length)) break;
    let tile = findLeadingTile(item, result, words);
    if (tile === undefined && isFinal) tile = completions[0];
    // A pupil who types the whole sentence repeats the given first tile.
    if (tile === undefined && item.hasFixedStart && result.length === 1) tile = findLeadingTile(item, [], words);
    if (tile === undefined) break;
    if (!result.includes(tile)) result.push(tile);
    words.splice(0, countWords(tile));
  }
  return { order: result, remainder: getRemainder() };
}

/** Return the longest unused tile with which `words` start, or undefined. */
function findLeadingTile(item, order, words) {
  for (let count = words.length; count > 0; count--) {
    const prefix = words.slice(0, count).join(" ");
    const [tile] = findCompletions(item, order, prefix);
    if (tile === undefined) continue;
    if (normalizeLoosely(splitWords(item.tiles[tile].text).join(" ")) === normalizeLoosely(prefix)) return tile;
  }
  return undefined;
}

/** Return the text that `ceskevety mark` reads: the name, then a line an item. `orders[i]` answers `items[i]`. */
function formatAnswerSheet(nameLabel, name, items, orders) {
  const lines = items.map((item, index) => `${item.number}. ${formatAnswer(item, orders[index] ?? [])}`.trim());
  return [`${nameLabel}: ${name}`, ...lines, ""].join("\n");
}
