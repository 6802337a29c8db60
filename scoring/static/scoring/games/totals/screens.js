// What the table says about a match.
import { gameScreens } from "../../table/drawing/board.js";
import { pageData, say } from "../../table/drawing/fill.js";
import * as format from "../../table/drawing/format.js";
import { gameOf, memoryFor, moneyOf, scorers } from "../../table/session/scoring.js";
import { leadersOf, makeScorer, matchIn, scoringOf } from "./scorer.js";

export const GAME = "totals";
export const data = pageData(`data-${GAME}`);

/** It stays on the seats once it is over, until the next has a round. @param {Board} board */
export const matchOf = ({ open, terms, tally }) =>
  matchIn(terms, memoryFor(terms, open?.before ?? tally));

/** @param {import("./scorer.js").Scoring} scoring */
export const scoringInWords = ({ best, target }) =>
  [say(`${best}-wins`), target && say("match-to", { target })].filter(Boolean).join(" · ");

scorers.set(GAME, makeScorer(data));
gameScreens.set(GAME, {
  title: format.gameName,
  summary: (terms) => scoringInWords(scoringOf(terms)),
  stakeInWords: (terms, currency) =>
    terms.rules.pays === "winner"
      ? say("a-match", { amount: format.money(terms.stake, currency) })
      : "",
  centre(board) {
    const { scoring, totals, is_over } = matchOf(board);
    if (!is_over) return { prompt: say("tap-to-score"), hint: scoringInWords(scoring) };
    const winners = leadersOf(scoring, totals).map((one) =>
      format.shortName(one, 12, board.session.roster),
    );
    return {
      news: say("match-goes-to", { names: format.listed(winners) }),
      hint: say("next-match"),
    };
  },
  seat(board, player) {
    const { session, terms, tally } = board;
    const { scoring, totals, is_over } = matchOf(board);
    const leaders = leadersOf(scoring, totals);
    const leads = leaders.includes(player) && (is_over || leaders.length < totals.length);
    const count = tally.totals.find(
      (one) => one.player === player && one.game === gameOf(terms),
    )?.matches;
    const matches = count ? say("matches", { count }) : "";
    return {
      total: format.plain(new Map(totals).get(player) ?? 0, scoring.best),
      tone: "",
      beneath: session.currency
        ? format.signedMoney(moneyOf(tally.totals, player), session.currency)
        : matches,
      tags: leads ? [{ text: say(is_over ? "match-winner" : "leads"), look: "gold" }] : [],
    };
  },
  describe({ moves }) {
    if (moves?.[0].kind !== "ends_match") return undefined;
    return { label: say("match-ended"), sentence: say("match-ended") };
  },
});
