// What the table says about a round on the score pad.
import { gameScreens } from "../../table/drawing/board.js";
import { pageData, say } from "../../table/drawing/fill.js";
import { gameName, score, shortName, widthOf } from "../../table/drawing/format.js";
import { scorers } from "../../table/session/scoring.js";
import { makeScorer } from "./scorer.js";

export const GAME = "score-pad";
export const data = pageData(`data-${GAME}`);

const WIDEST_SENTENCE = 56;

scorers.set(GAME, makeScorer(data));
gameScreens.set(GAME, {
  title: gameName,
  summary: () => "",
  centre: () => ({ prompt: say("tap-winner") }),
  seat: () => ({}),
  // For every game of typed scores.
  describe({ kind, round = 0, scores }, { session, rounds, terms }) {
    if (kind !== "scores") return undefined;
    const played = rounds[round - session.first]?.round.terms ?? terms;
    /** @param {[string, number]} scored */
    const inWords = ([player, points]) =>
      `${shortName(player, 12, session.roster)} ${score(points, played, session.currency)}`;
    const [label, short] = [say("round", { number: round }), scores.map(inWords).join(" · ")];
    // More would not fit the line beside Undo. The latest rounds have them.
    const sentence = widthOf(short) > WIDEST_SENTENCE ? label : short;
    return { label, sentence, short, changes: new Map(scores) };
  },
});
