"""What a column is, by its heading in English, Khmer or Chinese."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache

from scoring.base.messages import _
from scoring.parsing.digits import plain
from scoring.parsing.signs import is_money_sign


class Role(StrEnum):
    DATE = "date"
    #: One player's, whose name is the heading.
    FIGURES = "figures"
    PLAYER = "player"
    NET = "net"
    BUY_IN = "buy-in"
    CASH_OUT = "cash-out"
    GAME = "game"
    CURRENCY = "currency"
    SKIP = "skip"
    # Only Splitwise and PokerNow write these.
    DESCRIPTION = "description"
    COST = "cost"
    PLAYER_ID = "player-id"
    TIME = "time"


ROLE_NAMES = {
    Role.DATE: _("Date"),
    Role.FIGURES: _("A player’s figures"),
    Role.PLAYER: _("Players’ names"),
    Role.NET: _("Net result"),
    Role.BUY_IN: _("Buy-in"),
    Role.CASH_OUT: _("Cash-out"),
    Role.GAME: _("Game"),
    Role.CURRENCY: _("Currency"),
    Role.SKIP: _("Left out"),
    Role.DESCRIPTION: _("Description"),
    Role.COST: _("Cost"),
    Role.PLAYER_ID: _("Player’s id"),
    Role.TIME: _("Time"),
}
#: What any column can be said to be.
ORDINARY_ROLES = list(Role)[: list(Role).index(Role.SKIP) + 1]

# Without spaces or punctuation, as `_bare` leaves a heading.
_WORDS = {
    Role.DATE: "date dates day night when played gamedate sessiondate dateplayed "
    "កាលបរិច្ឆេទ ថ្ងៃ ថ្ងៃទី ថ្ងៃខែ ថ្ងៃខែឆ្នាំ 日期",
    Role.GAME: "game games ល្បែង ហ្គេម 游戏 遊戲 玩法",
    Role.CURRENCY: "currency រូបិយប័ណ្ណ រូបិយវត្ថុ 币种 货币 幣種 貨幣",
    Role.PLAYER: "player players name playername who playernickname "
    "អ្នកលេង ឈ្មោះ ឈ្មោះអ្នកលេង 玩家 姓名 名字",
    Role.NET: "net result profit profitloss pl pnl winloss netresult netprofit amount points score "
    "សុទ្ធ លទ្ធផល ចំណេញ ចំណេញខាត ឈ្នះចាញ់ ពិន្ទុ ទឹកប្រាក់ "
    "净额 净值 净赢 净输赢 输赢 盈亏 结果 金额 得分 淨額 輸贏 盈虧",
    Role.BUY_IN: "buyin buyins totalbuyin in ទិញចូល ដើមទុន លុយចូល 买入 带入 買入",
    Role.CASH_OUT: "cashout cashedout buyout out ដកចេញ ដកប្រាក់ លុយចេញ 兑现 兑出 带出 提现 买出 兌現",
    Role.SKIP: "note notes comment comments remark remarks round hand no # id time week sum "
    "កំណត់ចំណាំ ចំណាំ កំណត់សម្គាល់ សម្គាល់ ផ្សេងៗ ជុំ លរ ម៉ោង 备注 備註 轮 轮次 局 局数 序号",
    Role.DESCRIPTION: "description ការពិពណ៌នា 说明 描述",
    Role.COST: "cost តម្លៃ 费用",
    Role.PLAYER_ID: "playerid",
    Role.TIME: "sessionstartat",
}
#: Columns that add to an earlier one of their role. Of any others, only the first is read.
_FURTHER = {
    **dict.fromkeys(("rebuy", "addon", "topup", "ទិញបន្ថែម", "补码", "加买"), Role.BUY_IN),
    "stack": Role.CASH_OUT,
    "sessionendat": Role.TIME,
}
_CHECKS = (
    "total totals subtotal grandtotal check checksum balance totalbalance diff difference off "
    "សរុប សមតុល្យ 合计 总计 小计 总和 总数 合計 總計 差额"
)
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_ROLES |= dict.fromkeys(_CHECKS.split(), Role.SKIP)
_BRACKETED = re.compile(r"\s*[(\[（]([^()\[\]（）]*)[)\]）]$")
_TOTAL_WORD = re.compile(r"\b(sub)?totals?\b|សរុប|[合总總小][计計]", re.IGNORECASE)
_LONGEST_HEADING = 100


@lru_cache(maxsize=1024)
def role_of(heading: str) -> Role | None:
    return adds_on(heading) or _ROLES.get(_bare(heading))


def adds_on(heading: str) -> Role | None:
    """Such as "Rebuy 2"."""
    return _FURTHER.get(_bare(heading).rstrip("0123456789"))


@lru_cache(maxsize=1024)
def is_a_check(cell: str) -> bool:
    """Just "Total", "Diff" or the like, which is nobody's name."""
    return _bare(cell) in _CHECKS.split()


def says_total(cell: str) -> bool:
    """Such as "Total", or "January totals"."""
    return bool(_TOTAL_WORD.search(cell)) or is_a_check(cell) or cell.lower() == "sum"


def without_unit(heading: str) -> tuple[str, str]:
    """The name and the sign in "Dara (KHR)". Other brackets belong to the name."""
    bracketed = _BRACKETED.search(heading[:_LONGEST_HEADING])
    if bracketed and is_money_sign(sign := plain(bracketed[1]).upper()) and sign != "R":
        return heading[: bracketed.start()], sign
    return heading, ""


def _bare(heading: str) -> str:
    letters = plain(_BRACKETED.sub("", heading[:_LONGEST_HEADING])).casefold()
    return "".join(c for c in letters if c == "#" or unicodedata.category(c)[0] in "LMN")
