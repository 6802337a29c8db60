// Lays out and paints a `Picture` of scoring/formatting/picture.py, as several if its QRs need that.
import { card, chart, columnWidths, paragraph, space, stacked, sum, table } from "./blocks.js";
import { colourOf, Pen } from "./pen.js";

/**
 * @typedef {object} Picture
 * @property {string} title
 * @property {string} subtitle
 * @property {string[]} headings
 * @property {import("./blocks.js").Row[]} rows
 * @property {import("./blocks.js").Series[]} lines
 * @property {string[]} notes
 * @property {import("./blocks.js").Card[]} cards
 * @property {string} footer
 */

/** @typedef {import("./blocks.js").Block} Block */
/** @typedef {{width: number, blocks: Block[], hasImage: boolean}} Page */

/** A chat scales a picture down to this many pixels, so one with a QR is no longer. */
const CHAT_SIDE = 1280;
const MARGIN = 40;
const LEAST_WIDTH = 640;
const SHARPNESS = 2;
// Safari on iOS leaves a larger canvas blank.
const MOST_PIXELS = 16_000_000;
const LONGEST_SIDE = 16_000;

/** @param {string} address */
async function load(address) {
  if (!address) return null;
  const image = Object.assign(new Image(), { src: address });
  await image.decode();
  return image;
}

/** @param {Pen} pen @param {Picture} picture @param {number} width @returns {Block} */
const head = (pen, { title, subtitle }, width) =>
  stacked([
    paragraph(pen, title, width, { size: 38, bold: true }),
    paragraph(pen, subtitle, width, { size: 19, colour: colourOf("--muted") }),
  ]);

/** @param {Pen} pen @param {string} footer @param {number} width @returns {Block} */
const foot = (pen, footer, width) =>
  stacked([space(22), paragraph(pen, footer, width, { size: 15, colour: colourOf("--muted") })]);

/** All but the cards. @param {Pen} pen @param {Picture} picture @returns {Page} */
function firstPage(pen, picture) {
  const { headings, rows, lines, notes } = picture;
  const width = Math.max(LEAST_WIDTH, sum(columnWidths(pen, headings, rows)));
  const blocks = [
    head(pen, picture, width),
    ...(rows.length ? [space(18), table(pen, headings, rows, width)] : []),
    ...(lines.length ? [space(36), chart(pen, lines, width), space(12)] : []),
    space(14),
    ...notes.flatMap((note) => [space(8), paragraph(pen, note, width, { size: 21 })]),
  ];
  return { width, blocks, hasImage: false };
}

/** @param {Pen} pen @param {Picture} picture @param {(HTMLImageElement | null)[]} images */
function layOut(pen, picture, images) {
  const pages = [firstPage(pen, picture)];
  const room = CHAT_SIDE - 2 * MARGIN;
  const footHeight = foot(pen, picture.footer, LEAST_WIDTH).height;

  /** @param {import("./blocks.js").Card} one @param {HTMLImageElement | null} image */
  function place(one, image) {
    const last = pages[pages.length - 1];
    const next = { width: LEAST_WIDTH, blocks: [head(pen, picture, LEAST_WIDTH)], hasImage: false };
    /** @param {Page} page @returns {Page} */
    const withCard = ({ width, blocks, hasImage }) => ({
      width,
      blocks: [...blocks, space(14), card(pen, one, image, width)],
      hasImage: hasImage || Boolean(image),
    });
    const fits = (/** @type {Page} */ { width, blocks, hasImage }) =>
      !hasImage || Math.max(width, stacked(blocks).height + footHeight) <= room;

    if (fits(withCard(last))) pages[pages.length - 1] = withCard(last);
    else if (fits(withCard(next)) || one.rows.length < 2) pages.push(withCard(next));
    else {
      // So many pay this player that the card is halved, and each half has the QR.
      const half = Math.ceil(one.rows.length / 2);
      place({ ...one, rows: one.rows.slice(0, half) }, image);
      place({ ...one, rows: one.rows.slice(half) }, image);
    }
  }

  for (const [index, one] of picture.cards.entries()) place(one, images[index]);
  return pages;
}

/** @param {Pen} pen @param {Block} content @param {number} inner Its width. */
function paint(pen, content, inner) {
  const { context } = pen;
  const [width, height] = [inner + 2 * MARGIN, content.height + 2 * MARGIN];
  const scale = Math.min(
    SHARPNESS,
    Math.sqrt(MOST_PIXELS / (width * height)),
    LONGEST_SIDE / height,
  );
  Object.assign(context.canvas, { width: width * scale, height: height * scale });
  context.scale(scale, scale);
  context.imageSmoothingQuality = "high";
  pen.box(0, 0, width, height, 0, colourOf("--surface"));
  context.translate(MARGIN, MARGIN);
  content.paint(0);
  return context.canvas.toDataURL("image/png");
}

/** The `data:` address of each. @param {Picture} picture */
export async function draw(picture) {
  // One canvas serves for all, since iOS has little memory for them.
  const pen = new Pen(document.createElement("canvas"));
  const images = await Promise.all(picture.cards.map((one) => load(one.image)));
  await pen.loadFonts(JSON.stringify(picture));
  return layOut(pen, picture, images).map(({ width, blocks }, index, { length }) => {
    const footer = length > 1 ? `${index + 1}/${length} · ${picture.footer}` : picture.footer;
    return paint(pen, stacked([...blocks, foot(pen, footer, width)]), width);
  });
}
