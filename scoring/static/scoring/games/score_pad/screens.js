// What the table says about a round on the score pad.
import { gameScreens } from "../../table/drawing/board.js";
import { pageData, say } from "../../table/drawing/fill.js";
import { score, shorten, shortName } from "../../table/drawing/format.js";
import { scorers } from "../../table/night/scoring.js";
import { makeScorer } from "./scorer.js";

export const GAME = "score-pad";
export const data = pageData(`data-${GAME}`);

scorers.set(GAME, makeScorer(data));
gameScreens.set(GAME, {
  title: ({ name }) => shorten(name, 24),
  summary: () => "",
  centre: () => ({ prompt: say("tap-winner") }),
  seat: () => ({ tags: [] }),
  describe({ kind, round = 0, scores }, { night, rounds, terms }) {
    if (kind !== "scores") return undefined;
    const played = rounds[round - night.first]?.round.terms ?? terms;
    /** @param {[string, number]} entry */
    const inWords = ([player, points]) =>
      `${shortName(player, 12, night.roster)} ${score(points, played, night.currency)}`;
    const sentence = scores.map(inWords).join(" · ");
    return {
      label: say("round", { number: round }),
      sentence,
      short: sentence,
      changes: new Map(scores),
    };
  },
});
