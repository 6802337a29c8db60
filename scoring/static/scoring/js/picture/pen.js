// Text and shapes on a canvas, in the page's own fonts and colours.

/** @typedef {{size: number, bold?: boolean, colour?: string, align?: CanvasTextAlign}} Style */

/**
 * A picture is on felt, whatever the device's theme.
 * @param {string} name A custom property. @param {string} className Where it is set.
 */
export function colourOf(name, className = "on-felt") {
  const probe = document.body.appendChild(
    Object.assign(document.createElement("i"), { className }),
  );
  const colour = getComputedStyle(probe).getPropertyValue(name);
  probe.remove();
  return colour;
}

/** @param {number} colour */
export const playerColour = (colour, shade = "--colour") => colourOf(shade, `colour-${colour}`);

export class Pen {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.family = getComputedStyle(document.body).fontFamily;
  }

  /** @param {Style} style */
  font({ size, bold }) {
    return `${bold ? 700 : 400} ${size}px ${this.family}`;
  }

  /** A canvas does not wait for a web font. @param {string} text */
  loadFonts(text) {
    // With no server, one that was never fetched fails, and the device's own font does instead.
    return Promise.allSettled(
      [true, false].map((bold) => document.fonts.load(this.font({ size: 20, bold }), text)),
    );
  }

  /** @param {string} text @param {Style} style */
  width(text, style) {
    this.context.font = this.font(style);
    return this.context.measureText(text).width;
  }

  /** The text as lines that fit. @param {string} text @param {number} room @param {Style} style */
  wrap(text, room, style) {
    const lines = [""];
    // Khmer and Chinese have no spaces to break at, and Firefox before 125 has no Segmenter.
    const words = Intl.Segmenter
      ? Array.from(
          new Intl.Segmenter(undefined, { granularity: "word" }).segment(text),
          (one) => one.segment,
        )
      : text.split(/( )/);
    for (const word of words) {
      const line = lines[lines.length - 1];
      const mayBreak = line && /[\p{L}\p{N}]/u.test(word);
      if (mayBreak && this.width(line + word, style) > room) lines.push(word);
      else lines[lines.length - 1] += word;
    }
    return lines.map((line) => line.trim());
  }

  /**
   * One line, whose middle is at `y`. Past `room` it is squeezed, never cut.
   * @param {string} text @param {number} x @param {number} y @param {Style} style @param {number} [room]
   */
  text(text, x, y, style, room) {
    this.context.font = this.font(style);
    this.context.fillStyle = style.colour ?? colourOf("--text");
    this.context.textAlign = style.align ?? "left";
    // "middle" would follow each fallback font, and set ៛ off the line of its figures.
    this.context.textBaseline = "alphabetic";
    this.context.fillText(text, x, y + style.size * 0.35, room);
  }

  /** Lines from `wrap`, centred on `y`. @param {string[]} lines @param {number} x @param {number} y
   * @param {Style} style @param {number} room */
  lines(lines, x, y, style, room) {
    lines.forEach((line, index) => {
      this.text(
        line,
        x,
        y + (index - (lines.length - 1) / 2) * heightOf([line], style),
        style,
        room,
      );
    });
  }

  /** @param {number[][]} points @param {string} colour @param {number} [width] */
  stroke(points, colour, width = 1) {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
    this.context.stroke();
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height
   * @param {number} radius @param {string} colour */
  box(x, y, width, height, radius, colour) {
    const { context } = this;
    // Safari has no `roundRect` before 16.
    context.beginPath();
    context.moveTo(x + radius, y);
    context.arcTo(x + width, y, x + width, y + height, radius);
    context.arcTo(x + width, y + height, x, y + height, radius);
    context.arcTo(x, y + height, x, y, radius);
    context.arcTo(x, y, x + width, y, radius);
    context.fillStyle = colour;
    context.fill();
  }
}

/** With room for Khmer's stacked letters. @param {string[]} lines @param {Style} style */
export const heightOf = (lines, style) => lines.length * style.size * 1.5;
