// The parts of a picture. Each is measured first, and painted once its top is known.
import { colourOf, heightOf, playerColour } from "./pen.js";

/** @typedef {import("./pen.js").Pen} Pen */
/** @typedef {import("./pen.js").Style} Style */
/** @typedef {{height: number, paint: (top: number) => void}} Block */
/** @typedef {{colour: number | null, initial: string}} Look */
/** @typedef {Look & {name: string, cells: string[], result: number}} Row */
/**
 * @typedef {Look & {title: string, rows: string[][], image: string, caption: string,
 *   is_code: boolean}} Card
 */
/** @typedef {{name: string, place: number, values: number[]}} Series */

const GAP = 22;
const DOT = 14;
const AVATAR = 36;
const INDENT = AVATAR + 10;
const NAME_WIDTH = 250;
const HEADING_WIDTH = 110;
// A code is as large as its modules need to be, within these sizes.
const MODULE = 4;
const LEAST_CODE = 240;
const LARGEST_CODE = 400;
// A screenshot has a small code somewhere in it.
const SCREENSHOT_WIDTH = 380;
const SCREENSHOT_HEIGHT = 820;
const RULE = "#ffffff26";
const NAME = { size: 21, bold: true };
const HEADING = /** @type {Style} */ ({ size: 15, align: "right" });
const CELL = /** @type {Style} */ ({ size: 20, align: "right" });
const RESULT = /** @type {Style} */ ({ size: 24, bold: true, align: "right" });

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {number} height @returns {Block} */
export const space = (height) => ({ height, paint() {} });

/** @param {Block[]} blocks @returns {Block} */
export function stacked(blocks) {
  return {
    height: sum(blocks.map((block) => block.height)),
    paint(top) {
      let y = top;
      for (const block of blocks) {
        block.paint(y);
        y += block.height;
      }
    },
  };
}

/** @param {Pen} pen @param {string} text @param {number} width @param {Style} style @returns {Block} */
export function paragraph(pen, text, width, style, x = 0) {
  const lines = text ? pen.wrap(text, width, style) : [];
  const height = heightOf(lines, style);
  return { height, paint: (top) => pen.lines(lines, x, top + height / 2, style, width) };
}

/** An avatar, or with no initial a dot. @param {Pen} pen @param {Look} look
 * @param {number} left @param {number} middle */
function mark(pen, { colour, initial }, left, middle) {
  if (colour === null) return;
  const [size, centre] = [initial ? AVATAR : DOT, left + AVATAR / 2];
  const fill = playerColour(colour, initial ? "--deep" : "--colour");
  pen.box(centre - size / 2, middle - size / 2, size, size, size / 2, fill);
  const style = /** @type {Style} */ ({ size: 17, bold: true, align: "center", colour: "#fff" });
  pen.text(initial, centre, middle, style, AVATAR - 6);
}

/** What the names and then each column need. @param {Pen} pen @param {string[]} headings @param {Row[]} rows */
export function columnWidths(pen, headings, rows) {
  const names = Math.min(NAME_WIDTH, Math.max(0, ...rows.map((row) => pen.width(row.name, NAME))));
  const columns = headings.map((heading, index) => {
    const style = index === headings.length - 1 ? RESULT : CELL;
    const cells = rows.map((row) => pen.width(row.cells[index], style));
    return GAP + Math.max(Math.min(HEADING_WIDTH, pen.width(heading, HEADING)), ...cells) + 1;
  });
  return [INDENT + names + 1, ...columns];
}

/** @param {Pen} pen @param {string[]} headings @param {Row[]} rows @param {number} width @returns {Block} */
export function table(pen, headings, rows, width) {
  const [, ...columns] = columnWidths(pen, headings, rows);
  const nameRoom = width - sum(columns) - INDENT;
  const rightOf = (/** @type {number} */ index) => width - sum(columns.slice(index + 1));
  /** @param {number} height @param {(middle: number) => void} paint @returns {Block} */
  const ruled = (height, paint) => ({
    height,
    paint(top) {
      paint(top + height / 2);
      pen.box(0, top + height, width, 1, 0, RULE);
    },
  });

  const wrapped = headings.map((heading, index) =>
    pen.wrap(heading, columns[index] - GAP, HEADING),
  );
  const head = ruled(
    14 + Math.max(0, ...wrapped.map((lines) => heightOf(lines, HEADING))),
    (middle) => {
      const style = { ...HEADING, colour: colourOf("--muted") };
      wrapped.forEach((lines, index) => {
        pen.lines(lines, rightOf(index), middle, style, columns[index] - GAP);
      });
    },
  );
  const body = rows.map((row) => {
    const { name, cells, result } = row;
    const lines = pen.wrap(name, nameRoom, NAME);
    const colour = colourOf(result > 0 ? "--gain" : result < 0 ? "--loss" : "--text");
    return ruled(19 + heightOf(lines, NAME), (middle) => {
      mark(pen, row, 0, middle);
      pen.lines(lines, INDENT, middle, NAME, nameRoom);
      cells.forEach((cell, index) => {
        pen.text(
          cell,
          rightOf(index),
          middle,
          index === cells.length - 1 ? { ...RESULT, colour } : CELL,
        );
      });
    });
  });
  return stacked([head, ...body]);
}

/** @param {Pen} pen @param {Series[]} series @param {number} width @returns {Block} */
export function chart(pen, series, width) {
  const [label, labelHeight] = [{ size: 17 }, 26];
  const labelWidth =
    25 + Math.min(NAME_WIDTH, Math.max(...series.map(({ name }) => pen.width(name, label))));
  const height = Math.max(260, labelHeight * series.length);
  const values = [0, ...series.flatMap((one) => one.values)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const lastOf = (/** @type {Series} */ one) => one.values[one.values.length - 1];
  const ranked = [...series].sort((one, other) => lastOf(other) - lastOf(one));
  return {
    height,
    paint(top) {
      const right = width - labelWidth;
      const y = (/** @type {number} */ value) =>
        top + (height * (high - value)) / (high - low || 1);
      pen.box(0, y(0), right, 1, 0, RULE);
      let labelY = -Infinity;
      ranked.forEach((one, rank) => {
        const step = right / Math.max(one.values.length - 1, 1);
        const points = one.values.map((value, index) => [index * step, y(value)]);
        pen.stroke(points, playerColour(one.place), 3);
        const lowest = top + height - labelHeight * (ranked.length - 1 - rank);
        labelY = Math.min(Math.max(y(lastOf(one)), labelY + labelHeight), lowest);
        pen.box(right + 8, labelY - 5, 10, 10, 5, playerColour(one.place));
        pen.text(one.name, right + 24, labelY, label, labelWidth - 24);
      });
    },
  };
}

/** @param {HTMLImageElement | null} image @param {boolean} isCode */
function sizeOnCard(image, isCode) {
  if (!image) return [0, 0];
  const scale = isCode
    ? Math.min(Math.max(MODULE, LEAST_CODE / image.width), LARGEST_CODE / image.width)
    : Math.min(SCREENSHOT_WIDTH / image.width, SCREENSHOT_HEIGHT / image.height);
  return [image.width * scale, image.height * scale];
}

/** @param {Pen} pen @param {Card} card @param {HTMLImageElement | null} image @param {number} width
 * @returns {Block} */
export function card(pen, { title, rows, caption, is_code, ...look }, image, width) {
  const colour = colourOf("--ink");
  const [imageWidth, imageHeight] = sizeOnCard(image, is_code);
  const imageLeft = width - GAP - imageWidth;
  const right = image ? imageLeft - GAP : width - GAP;
  const figureStyle = { ...RESULT, size: 22, colour };

  const lines = rows.map(([words, figure]) => {
    const style = { size: 21, colour };
    const beside = right - 2 * GAP - pen.width(figure, figureStyle);
    // Rather than squeeze a name, its figure goes under it.
    const isUnder = beside < Math.min(pen.width(words, style), NAME_WIDTH);
    const left = paragraph(pen, words, isUnder ? right - GAP : beside, style, GAP);
    const below = isUnder ? heightOf([figure], figureStyle) : 0;
    return {
      height: left.height + below + 4,
      paint(/** @type {number} */ top) {
        left.paint(top);
        const middle = isUnder ? left.height + below / 2 : left.height / 2;
        pen.text(figure, right, top + middle, figureStyle, right - GAP);
      },
    };
  });
  const titleLeft = GAP + (look.initial ? INDENT : 0);
  const heading = paragraph(
    pen,
    title,
    right - titleLeft,
    { size: 25, bold: true, colour },
    titleLeft,
  );
  const text = stacked([heading, space(8), ...lines]);
  const captionStyle = /** @type {Style} */ ({ size: 14, colour, align: "center" });
  const under = paragraph(
    pen,
    image ? caption : "",
    imageWidth,
    captionStyle,
    imageLeft + imageWidth / 2,
  );
  const height = Math.max(text.height, imageHeight + under.height) + 1.5 * GAP;
  return {
    height,
    paint(top) {
      pen.box(0, top, width, height, 20, colourOf("--cream"));
      const textTop = top + (height - text.height) / 2;
      text.paint(textTop);
      mark(pen, look, GAP, textTop + heading.height / 2);
      pen.context.imageSmoothingEnabled = !is_code;
      const imageTop = top + (height - imageHeight - under.height) / 2;
      if (image) pen.context.drawImage(image, imageLeft, imageTop, imageWidth, imageHeight);
      under.paint(imageTop + imageHeight + 4);
    },
  };
}
