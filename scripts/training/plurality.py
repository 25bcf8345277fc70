"""How readily each noun takes "they", distilled from a masked language model into a table."""

from collections import Counter
from collections.abc import Iterable

import torch
from tqdm import tqdm
from transformers import AutoModelForMaskedLM, AutoTokenizer

from spacy_refchoice.document import Document
from spacy_refchoice.encoder.modules.backbone import supports_bfloat16
from spacy_refchoice.linguistics.pronouns import INDEFINITE_PEOPLE

_MODEL = "FacebookAI/roberta-base"
_FRAMES = {
    "I looked at {}, and {} looked fine.": ("they", "it", "he", "she"),
    "Then {} changed {} name.": ("their", "its", "his", "her"),
}
_BATCH_SIZE = 128
_MIN_COUNT = 3


@torch.no_grad()
def compute_noun_plurality(documents: Iterable[Document]) -> dict[str, float]:
    """For each singular noun and name that the texts repeat: the log-odds of a plural pronoun."""
    counts = Counter(
        form if tag == "NNP" else f"the {form.lower()}"
        for document in documents
        if document.parse
        for form, tag in zip(document.words.forms, document.parse.tags)
        if tag in ("NN", "NNP") and form.isalpha()
    )
    # A word's commonest use, as a noun or as a name, stands for both.
    phrases = {
        phrase.split()[-1].lower(): phrase.removeprefix("the ")
        if phrase[4:] in INDEFINITE_PEOPLE
        else phrase
        for phrase, count in reversed(counts.most_common())
        if count >= _MIN_COUNT
    }
    tokenizer, model = (
        AutoTokenizer.from_pretrained(_MODEL),
        AutoModelForMaskedLM.from_pretrained(_MODEL),
    )
    if supports_bfloat16(model.device):
        model = model.to(torch.bfloat16)
    nouns = sorted(phrases, key=lambda noun: len(tokenizer.tokenize(phrases[noun])))
    scores = torch.zeros(len(nouns))
    for frame, pronouns in _FRAMES.items():
        ids = [tokenizer.encode(f" {pronoun}", add_special_tokens=False)[0] for pronoun in pronouns]
        for start in tqdm(range(0, len(nouns), _BATCH_SIZE), disable=None):
            texts = [
                frame.format(phrases[noun], tokenizer.mask_token)
                for noun in nouns[start : start + _BATCH_SIZE]
            ]
            inputs = tokenizer(texts, padding=True, return_tensors="pt")
            slots = model.base_model(**inputs)[0][inputs.input_ids == tokenizer.mask_token_id]
            logits = model.lm_head(slots)[:, ids].float()
            scores[start : start + _BATCH_SIZE] += logits[:, 0] - logits[:, 1:].logsumexp(dim=1)
    return {noun: round(score / len(_FRAMES), 1) for noun, score in zip(nouns, scores.tolist())}
