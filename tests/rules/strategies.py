from hypothesis import strategies as st

from scoring.rules import HouseRules
from scoring.rules.house import CHOICES

house_rules = st.builds(
    HouseRules, **{setting: st.sampled_from(values) for setting, values in CHOICES.items()}
)
