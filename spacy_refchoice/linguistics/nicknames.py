"""Common English nicknames."""

from collections import defaultdict

# Each entry is a formal name and its nicknames.
_NICKNAMES = """
abigail abby; abraham abe; albert al bert bertie; alexander alex sandy sasha; alexandra alex sasha;
alfred alf fred; amanda mandy; andrew andy drew; ann annie; anne annie; anthony tony; barbara barb;
benjamin ben benny; bernard bernie; caroline carrie; catherine cathy kate katie kitty;
charles charlie chuck; charlotte lottie charlie; christine chris tina; christopher chris kit;
cynthia cindy; daniel dan danny; david dave davy; deborah deb debbie; donald don; dorothy dot dolly;
douglas doug; edward ed eddie ned ted teddy; eleanor ellie nell nora; eugene gene;
elizabeth beth betsy betty eliza liz lizzie lizzy; frances fanny fran; francis frank;
frederick fred freddie; gabriel gabe; geoffrey geoff; gerald gerry jerry; gregory greg;
harold hal harry; harriet hattie; henry hal hank harry; isabel izzy; isabella bella izzy;
jacob jake; jacqueline jackie; james jamie jim jimmy; jeffrey jeff; jennifer jen jenny;
jessica jess jessie; john jack johnny; jonathan jon; joseph joe joey; josephine jo josie;
joshua josh; judith judy; katherine kate kathy katie kitty; kathleen kathy; kenneth ken kenny;
kimberly kim; lawrence larry; leonard len lenny; louis lou; margaret madge maggie meg peggy;
martin marty; mary molly polly; matthew matt; michael mick mickey mike; nathan nate;
nathaniel nat nate; nicholas nick nicky; oliver ollie; pamela pam; patricia pat patty trish;
patrick paddy pat; penelope penny; peter pete; philip phil pip; raymond ray; rebecca becca becky;
richard dick rich rick ricky; robert bob bobby rob robbie; ronald ron ronnie; samantha sam;
samuel sam sammy; sarah sally; stanley stan; stephanie steph; stephen steve; steven steve;
susan sue susie; theodore ted teddy theo; theresa tess; thomas tom tommy; timothy tim;
victoria vicky; vincent vince; virginia ginny; walter walt; william bill billy will willie;
zachary zach zack
"""
_FORMAL_NAMES: dict[str, list[str]] = defaultdict(list)
for _formal_name, *_nicknames in map(str.split, _NICKNAMES.split(";")):
    for _nickname in _nicknames:
        _FORMAL_NAMES[_nickname].append(_formal_name)


def get_formal_names(nickname: str) -> list[str]:
    """Return the first names that a lower-case `nickname` may stand for."""
    return _FORMAL_NAMES.get(nickname, [])
