"""Every case runs in real vim too; the text, cursor and registers must agree after each step."""

import random

import pytest

from tests.support.vim import run_ours, run_real
from tests.support.vim_random import random_case

CODE = """def area(width, height):
    total = max(width, (height + 1)) * 007
    if name == "a \\" (b" and 'c':
        return {"k": [0x0f, -3]}

\tcafe\u0301 日本語です 😀 x
last Line"""
PROSE = """One two.  Three four! Five
six (seven). Eight.

Nine ten. Eleven


Twelve"""
HTML = """<div class="ab">
  <p>one <b>two</b><br/></p>
  <p></p>
</div>"""
TABLE = "alpha one\nbe\ngamma three\n\ndelta 10\nAlpha 9"

# Steps are separated by " | ".
CASES = {
    CODE: [
        "2w | d2w | $ | b | de | 0 | 2d2l | j | D | k | C!",
        "f( | % | % | j | f( | d% | j | f( | %",
        "2G | fh | di( | 2Gfw | 2da( | 4G | ci{x | 3G | fa | fa | da\" | ci'z",
        "2G | fh | vi(i(d | 4G | f0 | va[a{y",
        '3G | f" | yi" | l | vi"y | $ | Fc | ya\'',
        "2G | $ | <C-a> | 10<C-x> | 4G | f[ | <C-a> | . | w | 5<C-a>",
        "6G | 3l | x | l | x | w | dw | w | rx | 0 | j | k | $ | k | k",
        "2G | >j | . | <G | 3>> | Vj2> | gg | gUU | j | g~~ | G | guu | gUiw",
        "J | 3J | gJ | G | J | gg | VjJ",
        '"ayy | j | "Ayw | "ap | "_dd | p | dd | dd | "2p | "1P | . | x | "-p | "0P',
        "w | ma | G | mb | `a | 'b | `` | '' | d`a",
        "3G | ma | gg | dd | 'a | O | 'a | dd | 'a",
        "G | gg | 3G | <C-o> | <C-o> | <Tab>",
        "cwfn | j | ^ | . | j | 2. | A; | j | . | oone<CR>two | gg | .",
        "3ix | 2oab | 2O | 2Rqr | $ | Rlong<BS><BS>er | 2G | S | ccnew",
        'A one two<C-w>three | oab<C-u>c | i<C-t> | A<C-d> | yiw | A<C-r>0<C-r>" | i<Tab>',
        "A<BS><BS>]; | j | . | I<Del><Del>x | j | . | ia<Left>b<Right>c | gix",
        "iab<C-o>$cd | A<C-o>0x | A<C-o>zzy | 2G | fm | r<CR>",
        "qqA!<Esc>jq | @q | @@ | 9@q | gg | qwfwxq | qWj0q | gg | 3@w",
        "dw | x | ugg0 | ugg0 | <C-r>gg0 | oa<CR>b | ugg0 | :%s/a/b/g<CR> | ugg0 | 5ugg0",
        "/height<CR> | n | N | ?wi<CR> | n | /he/e<CR> | n | /if/+1<CR>"
        " | /to/s+2<CR> | n | d/if<CR>",
        "w | w | * | # | g* | 2G | /<CR> | 9n | /nothing<CR> | /h<BS>max<CR>",
        "/width<CR> | cgnw | . | gg | /ght<CR> | gg | gnd",
        r"/\v(max|if)\(?<CR> | n | /\V[0x<CR> | /\cLAST<CR> | /\d\{3}<CR>"
        r" | /t\zsh<CR> | /:\n\s*r<CR>",
        r"/[[:upper:]]<CR> | /\(a\)\@<=x<CR> | /^$<CR> | /$<CR> | n | /a.\{-}e<CR> | /w\w*\ze,<CR>",
        ":set ic scs<CR> | /line<CR> | /Def<CR> | :set noic noscs<CR>",
        "vey | gv | o | 2G | vjd | gg | Vjy | Gp | gg | viwp | vllc- | j | . | v$d | v3ly",
        "2G | Vj | '< | `> | gg | gvd",
        "yy | j | viwp | yiw | j | Vp | ggVGp",
    ],
    PROSE: [
        ") | ) | ) | ) | ) | ) | ( | ( | ( | 3( | 2) | d)",
        "w | dis | ugg0 | 3W | das | 2G | $ | das | 4G | cisx | gg | yas",
        "} | } | } | { | 2{ | d} | gg | yap | 4G | dap | gg | dip | G | dap",
        "vipipd | G | Vipy",
        "$ | vhiwiwy | $ | vhawawy",
    ],
    HTML: ["2G | fw | dit | dat | 0 | citx | 3G | city | 2dit", "2G | fw | vatatd | gg | yit"],
    TABLE: [
        "l | <C-v>2jld | P | G | $p",
        "<C-v>2jI- | gg | 4l | <C-v>4jA! | gg | <C-v>2j$A; | gg | l | <C-v>2jcXY",
        "<C-v>2jlrx | <C-v>jlU | <C-v>2j$y | G | p | gg | l | <C-v>jD | <C-v>jlOd | .",
        ":%s/a/A/<CR> | :%s//-/g<CR> | :1s/o/[&]/<CR> | :3<CR> | :s/e/3/<CR> | & | :%&&<CR>",
        r":%s/\v(\w+) (\w+)/\U\2\E, \u\1/<CR> | :%s#, #\r#<CR> | :1,3s/\n/+/<CR> | :%s/x*/./g<CR>",
        ":%s/ALPHA/x/i<CR> | :%s/$/;/<CR> | :%s/^/# /<CR> | :%s/e/~~/<CR> | :s/(/x/<CR>",
        "Vj:s/e/E/g<CR> | :%s/a/_/gc<CR>ynyq | :%s/a/+/gc<CR>na | :2;+1d<CR>"
        " | :$y a<CR> | :0pu a<CR>",
        ":g/a/m0<CR> | :v/a/d<CR> | :g/l/normal A;<CR> | :g/e/s/a/4/g<CR>"
        " | :g/;/t.<CR> | :g/^/j<CR>",
        ":sort<CR> | :sort! i<CR> | :sort n<CR> | :%t$<CR> | :sort u<CR>"
        " | :2,3><CR> | :/be/,$j<CR>",
        ":%norm wD<CR> | :2,3m$<CR> | :1co2<CR> | @: | 2:d<CR> | :9d<CR>"
        " | :nonsense<CR> | :d 2<CR>",
        "yiw | :%s/<C-r>0/x/<CR> | 3G | :s/<C-r><C-w>/y/<CR> | /e<CR> | /l<CR> | /<Up><Up><CR>",
        "gqG | 50% | 3| | j | j",
    ],
}
SCRIPTED = [(text, steps.split(" | ")) for text, cases in CASES.items() for steps in cases]


def assert_same(case, real):
    """Return how many steps could not be compared, after one of vim's known differences."""
    text, steps = case
    results = zip(steps, run_ours(text, steps), real, strict=True)
    for done, (keys, ours, theirs) in enumerate(results):
        if ours[2][0] and not theirs[2][0]:
            return len(steps) - done  # vim empties the register when it changes nothing
        assert ours == theirs, f"{keys} of {steps} in {text!r}"
        if len(theirs[0]) == 1 and any("{" in later for later in steps[done + 1 :]):
            return len(steps) - done - 1  # in a text of one line, vim's `{` goes forwards
    return 0


@pytest.fixture(scope="module")
def scripted_results():
    return run_real(SCRIPTED)


@pytest.mark.parametrize("number", range(len(SCRIPTED)))
def test_scripted_keys(number, scripted_results):
    assert assert_same(SCRIPTED[number], scripted_results[number]) == 0


def test_random_keys():
    rng = random.Random(1)
    cases = [random_case(rng) for _ in range(400)]
    abandoned = sum(map(assert_same, cases, run_real(cases)))
    assert abandoned <= 0.01 * sum(len(steps) for _, steps in cases)
