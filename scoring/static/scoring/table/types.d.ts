// The shapes that the table's scripts share. Those that travel are made in scoring/play/table/,
// and keep their released field names: `night` is a session's uid, and a step's `entry` is its tap.
// A player is a uid here, and `nameOf` gives their name. What a released page left in storage, and
// what a watcher gets, has names in the place of uids.

interface Terms {
  game: string;
  name: string;
  rules: Record<string, any>;
  stake: number;
}

interface Win {
  player: string;
  voided: boolean;
  /** The hand, which only its game reads. */
  [fact: string]: any;
}

interface Incident {
  kind: string;
  player: string;
  points: number;
  after: number;
  voided: boolean;
}

/** A fact of a kind that its game declares. */
interface Move {
  kind: string;
  players: string[];
  [field: string]: any;
}

interface Round {
  terms: Terms;
  seats: string[];
  dealer: string | null;
  wins: Win[];
  incidents: Incident[];
  entered: number[];
  moves?: Move[];
  voided: boolean;
}

interface Settings {
  roster: string[];
  next_seats: string[];
  next_dealer: string | null;
  next_terms: Terms | null;
  opening_terms: Terms;
  ended: boolean;
}

interface Excerpt {
  rounds: Round[];
  settings: Partial<Settings>;
}

/** Swaps the rounds from number `first` on, and some settings. */
interface Edit {
  first: number;
  before: Excerpt;
  after: Excerpt;
}

/** What was entered at the table: a command without its envelope. */
interface Tap {
  kind: string;
  round?: number;
  [field: string]: any;
}

interface Command extends Tap {
  key: string;
  night: string;
  /** The key of the last change to the session's play that its screen showed. */
  follows: string | null;
  at: string;
  /** Its place in the device's queue. */
  order: number;
  /** What the screen showed, with the `names` of its players. */
  table?: Values;
}

/** One place on the undo or the redo stack. */
interface Step {
  key: string;
  previous: string | null;
  entry: Tap;
  /** Null where it reaches past what the device holds, so that only the server can undo it. */
  edit: Edit | null;
  device?: string;
  at?: string;
  /** The log's sentence, for a kind that the table does not enter. */
  text?: string;
}

interface Total {
  player: string;
  game: string;
  points: number;
  money: number;
  /** Only in a game whose points count up: which total is best, and the matches won. */
  best?: string;
  matches?: number;
}

interface Tally {
  totals: Total[];
  /** The game of the last round, and what that game remembers of it. */
  game: string;
  memory: any;
}

interface OtherTable {
  uid: string;
  name: string;
  id?: number | null;
  roster: string[];
  /** Empty once it has ended. */
  seats: string[];
  totals: Total[];
}

interface Session extends Settings {
  gathering?: { uid: string; name: string; tables: OtherTable[] } | null;
  /** Until the ledger has it: the session with which it makes a gathering. */
  beside?: string;
  /** Each is a player, and the sentence in which they say that they have paid. */
  claims?: [string, string][];
  /** Whoever collects and pays out. */
  host?: string | null;
  colours?: OwnColour[];
  uid: string;
  /** Null until the ledger has it. */
  id: number | null;
  name: string;
  started_at: string;
  currency: string;
  voided: boolean;
  head: string | null;
  /** The ledger's last change to its play. */
  latest?: { key: string; kind: string; device: string; at: string };
  /** The number of the first of `rounds`. What came before is summed up in the next three. */
  first: number;
  brought: Tally;
  history: { number: number; totals: Total[] }[];
  /** Each game's last round, and the last round of all at the end. */
  earlier: Round[];
  rounds: Round[];
  undo: Step[];
  redo: Step[];
  /** What each player's balance holds besides play: payments, costs and adjustments. */
  besides: [string, number][];
  /** The ledger's stored plan. An amount is what is due, or on a paid line what was paid. */
  plan?: { payer: string; payee: string; amount: number; is_paid: boolean }[];
  /** Added by the device: its payments that `besides` counts, and `plan` does not yet. */
  marks?: Command[];
  last_entry: number;
  last_entry_at?: string;
  is_carried: boolean;
  ids: [string, number][];
  names?: [string, string][];
  urls: Record<string, string>;
  etag: string;
}

interface RoundScore {
  points: Map<string, number>;
  /** Left out where it is the points at the stake. */
  money?: Map<string, number>;
  winners: string[];
  matchWinners?: string[];
  isOver: boolean;
  /** The sentence that says why the session cannot end on it. */
  lacking?: string;
  memory: any;
}

interface ScoredRound<Score = RoundScore> {
  number: number;
  round: Round;
  /** Null for a voided round. */
  score: Score | null;
  money: Map<string, number>;
  before: Tally;
  after: Tally;
}

interface Scorer<Score extends RoundScore = RoundScore> {
  mostSeats: number;
  /** The `roster` says who gets a unit of money that is left over. */
  score(round: Round, memory: any, roster: string[]): Score;
  isInMoney?(terms: Terms): boolean;
  atStake?(terms: Terms, stake: number): Terms;
  best?(terms: Terms): string;
  cash?(round: Round): { payer: string; payee: string; amount: number }[];
  /** A round lasts so long that a change of seats is meant for it, even once it has begun. */
  isOneSitting?: boolean;
  /** The kinds of `Move` that it takes. */
  shapes?: string[];
  /** Only in a game with a dealer. `previous` is that game's last round. */
  nextDealer?(terms: Terms, previous: Round, seats: string[]): string;
  /** The round after each other kind of tap that it takes. */
  taps?: Record<string, (round: Round, tap: Tap) => Round>;
}

type Values = Record<string, any>;

/** What is on the table, worked out once for each drawing. */
interface Board {
  session: Session;
  rounds: ScoredRound<any>[];
  /** Null once the session is over. */
  open: ScoredRound<any> | null;
  terms: Terms;
  tally: Tally;
  lastStep: Step | undefined;
}

/** What a game shows and asks. Its templates are in templates/games/KEY/. */
interface GameScreens {
  title(terms: Terms): string;
  /** The rules in a few words, to tell recent terms apart. */
  summary(terms: Terms): string;
  centre(board: Board): Values;
  /** Only where it is not so much a point. */
  stakeInWords?(terms: Terms, currency: string): string;
  /** With a `total`, that and `beneath` take the place of the session's figures. */
  seat(board: Board, player: string): SeatValues;
  /** Undo's label, a sentence, and what it did to each total, for this game's kinds of tap. */
  describe(tap: Tap, board: Board): Description | undefined;
}

interface SeatValues {
  isOut?: boolean;
  tags?: Values[];
  total?: string;
  tone?: string;
  beneath?: string;
}

interface Description {
  label: string;
  sentence: string;
  /** For asking whether it is being entered twice. */
  short?: string;
  changes?: Map<string, number>;
}

/** What a scorekeeper does in a game. */
interface GamePad {
  open(board: Board, player: string): void;
  /** The game's own buttons beside Undo and Redo. */
  buttons?(board: Board): Node;
  rulesQuery?(terms: Terms): string;
  /** The most points that one win can bring, under the rules that the form shows. */
  bestHand?(form: HTMLFormElement): number;
  /** Whether it has taken over "End and settle", as there is something to finish first. */
  interruptsEnd?(board: Board): boolean;
  /** What would be lost by a change of game or rules just now. */
  changeWarning?(board: Board): string;
  /** Whether its scores can be amounts of money. */
  takesMoney?: boolean;
  needsCurrency?: boolean;
  /** What the form's amount is, if not the stake; and the ending of the sentences about it. */
  amountOf?(terms: Terms): number;
  amountIsFor?(form: HTMLFormElement): string;
  writeTerms?(form: HTMLFormElement, terms: Terms | undefined): void;
  /** `chosen` has the game, its name, and the form's amount as its stake. */
  readTerms(form: HTMLFormElement, chosen: Offer): Terms;
}

interface Offer {
  terms: Terms;
  currency: string;
}

/** What set-up needs of the ledger. */
interface Catalogue {
  colours?: OwnColour[];
  players: [string, number][];
  names?: [string, string][];
  /** What every device starts the uid of the next table with, if it is the same as last time. */
  next_night?: string;
  recent: Offer[];
  nights: string[];
  asks_time_zone: boolean;
  etag: string;
}

interface Question {
  id: string;
  kind: "round" | "next" | "night" | "payment" | "refused" | "chair";
  title: string;
  /** Each side's version, line by line. */
  ledger: string[];
  mine: string[];
  note: string;
  /** Each answer and its label. A chair is answered with a name instead. */
  options: [string, string][];
  /** The answer that each choice for all gives here. */
  for_all: Record<string, string>;
  usual: string | null;
}

interface Clash {
  night: string;
  head: string | null;
  through: string;
  questions: Question[];
  /** Whether what came before it has just been stored. */
  is_next: boolean;
  note: string;
  problem: string;
  totals: { player: string; ledger: string; mine: string; result?: string }[];
  /** Added by the device: the decision that this replies to, and the session's etag then. */
  decision?: Decision;
  etag?: string;
}

interface Decision {
  night: string;
  head: string | null;
  through: string;
  answers: Record<string, string>;
  is_preview: boolean;
}

interface Reply {
  page: string;
  now: string;
  landed: string[];
  counted_once: string[];
  notices: string[];
  conflicts: Clash[];
  nights: Session[];
  catalogue: Catalogue | null;
  /** The stamps of the payment QRs to hold, with any snapshot or catalogue. */
  qrs: string[] | null;
  /** In place of a snapshot: the etag of the old one with the one command that landed. */
  foreseen: string;
}

interface Drawing {
  title: string;
  template: string;
  values: Values;
  onArrival?: () => void;
  onDrawn?: () => void;
}

declare const htmx: any;
declare const Idiomorph: any;

/** A player, the number of their colour, and their id, which says who joined first. */
type OwnColour = [string, number, number];
