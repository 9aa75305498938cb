"""Makes the tables in assets/vectors, whose README gives the method, and measures them.

    apt-get install wordnet-base wamerican-large wbritish mythes-de
    pip install numpy huggingface_hub onnxruntime safetensors simplemma wordfreq
    pip install 'tokenizers==0.22.*'
    python -m benchmarks.make_vectors en de

It downloads two models from a model hub and takes about five minutes of one core a language.
"""

import argparse
import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from simplemma.strategies import DefaultDictionaryFactory
from tokenizers import Tokenizer
from wordfreq import get_frequency_dict

from pentogame.locations import ASSETS
from pentogame.words.vectors import FORMAT, WordVectors

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
GERMAN_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BATCH = 64

# WordNet's classes of things that have a shape: animal, artifact, body, food, object, person,
# plant and shape. A describer means "crane" or "staff" in such a sense.
VISIBLE = {5, 6, 8, 13, 17, 18, 20, 25}
SENSES_PER_WORD = 3
GERMAN_LEMMAS = 50_000
GERMAN_WORDS = 155_000
GERMAN_CARRIER = "ein {}"
ENGLISH_ENDINGS = {
    "noun": "s> ses>s xes>x zes>z ches>ch shes>sh oes>o men>man ies>y",
    "verb": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "adj": "er>e est>e er> est> ier>y iest>y",
    "adv": "",
}


@dataclass
class Table:
    """A vector for each lemma, and the lemma whose vector each word takes."""

    lemmas: list[str]
    vectors: np.ndarray
    lemma_of: dict[str, str]


@dataclass(frozen=True)
class Sense:
    """One of WordNet's synonym sets."""

    words: tuple[str, ...]
    gloss: str
    visible: bool
    broader: tuple[str, ...]


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def centred(vectors):
    return unit(vectors - vectors.mean(axis=0))


@cache
def frequencies(language):
    return get_frequency_dict(language, "large")


def zipf(word, language):
    """The logarithm of a word's uses in a billion words, or 0 for a very rare one."""
    return np.log10(frequencies(language).get(word.casefold(), 1e-9)) + 9


def encode(model, network, texts):
    """The mean of each text's token vectors. A batch holds one length, so none is padded."""
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(24)
    tokens = [tokenizer.encode(text).ids for text in texts]
    by_length = defaultdict(list)
    for index, ids in enumerate(tokens):
        by_length[len(ids)].append(index)
    vectors = np.zeros((len(texts), 384), dtype=np.float32)
    for indices in by_length.values():
        for start in range(0, len(indices), BATCH):
            batch = indices[start : start + BATCH]
            vectors[batch] = network(np.array([tokens[index] for index in batch])).mean(axis=1)
    return unit(vectors)


def encode_english(texts):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    path = hf_hub_download(ENGLISH_MODEL, "onnx/model_quantized.onnx")
    session = onnxruntime.InferenceSession(path, options)

    def network(ids):
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return session.run(None, inputs)[0]

    return encode(ENGLISH_MODEL, network, texts)


def encode_german(texts):
    """Runs the model, a plain BERT with twelve layers of twelve heads, in NumPy."""
    weights = load_file(hf_hub_download(GERMAN_MODEL, "model.safetensors"))

    def dense(values, name):
        return values @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalised(values, name):
        values = values - values.mean(axis=-1, keepdims=True)
        values /= np.sqrt((values * values).mean(axis=-1, keepdims=True) + 1e-12)
        return values * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def added(values, change, name):
        return normalised(values + dense(change, f"{name}.dense"), name)

    def network(ids):
        count, length = ids.shape
        values = weights["embeddings.word_embeddings.weight"][ids]
        values += weights["embeddings.position_embeddings.weight"][:length]
        values += weights["embeddings.token_type_embeddings.weight"][0]
        values = normalised(values.reshape(-1, 384), "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(12)):
            query, key, value = (
                dense(values, f"{layer}.attention.self.{part}")
                .reshape(count, length, 12, 32)
                .swapaxes(1, 2)
                for part in ("query", "key", "value")
            )
            scores = query @ key.swapaxes(2, 3) / 32**0.5
            attention = np.exp(scores - scores.max(axis=-1, keepdims=True))
            attention /= attention.sum(axis=-1, keepdims=True)
            attended = (attention @ value).swapaxes(1, 2).reshape(-1, 384)
            values = added(values, attended, f"{layer}.attention.output")
            wide = dense(values, f"{layer}.intermediate.dense")
            wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))  # GELU
            values = added(values, wide, f"{layer}.output")
        return values.reshape(count, length, 384)

    return encode(GERMAN_MODEL, network, texts)


def read_wordnet(folder):
    """The senses by key, and each word's senses with how likely a describer means them."""
    senses = {}
    meanings = defaultdict(dict)
    for part in ENGLISH_ENDINGS:
        for line in (folder / f"data.{part}").read_text().splitlines():
            if line.startswith(" "):
                continue
            head, _, gloss = line.partition(" | ")
            fields = head.split()
            words = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
            senses[part + fields[0]] = Sense(
                words=tuple(word.partition("(")[0].replace("_", " ") for word in words),
                gloss=re.sub(r"\(.*?\)", "", gloss).partition(";")[0].strip(),
                visible=int(fields[1]) in VISIBLE,
                broader=tuple(part + key for key in re.findall(r" [@&] (\d{8})", head)[:1]),
            )
        for line in (folder / f"index.{part}").read_text().splitlines():
            word, *fields = line.split()
            if not word.isalpha():
                continue
            keys = [part + key for key in fields[-int(fields[1]) :]]
            attested = int(fields[-len(keys) - 1])
            for rank, key in enumerate(keys):
                weight = (2 if rank < attested else 1) / (rank + 1)
                weight *= 3 if senses[key].visible else 0.6 if part == "verb" else 1
                weight *= 1 if word in senses[key].words else 0.1  # a proper name
                meanings[word][key] = weight
    return senses, meanings


def english_lemmas_of(word, irregular):
    yield from irregular.get(word, ())
    for part, rules in ENGLISH_ENDINGS.items():
        for ending, replacement in (rule.split(">") for rule in rules.split()):
            if word.endswith(ending) and len(word) > len(ending) + 1:
                yield part, word.removesuffix(ending) + replacement


def english_table(share, word_weight=0.3, broader_weight=0.6):
    senses, meanings = read_wordnet(share / "wordnet")
    irregular = defaultdict(list)
    for part in ENGLISH_ENDINGS:
        for line in (share / "wordnet" / f"{part}.exc").read_text().splitlines():
            irregular[line.split()[0]].append((part, line.split()[1]))
    everyday = (share / "dict/british-english").read_text(encoding="utf-8").split()
    large = (share / "dict/american-english-large").read_text(encoding="utf-8").split()
    real = {word for word in everyday if word.islower() and not word.endswith("'s")}
    real |= {word for word in large if word.islower() and word.isalpha() and zipf(word, "en") > 1.3}
    real |= {word.lower() for word in everyday if zipf(word, "en") > 3.3}

    lemma_of = {}
    for word in sorted(real):
        stems = [
            stem
            for part, stem in english_lemmas_of(word, irregular)
            if stem in real and any(key.startswith(part) for key in meanings.get(stem, ()))
        ]
        # WordNet lists some plurals for a sense of their own: "legs" is staying power.
        plural = (
            bool(stems) and word == stems[0] + "s" and zipf(word, "en") < zipf(stems[0], "en") + 0.3
        )
        if stems and (word not in meanings or plural):
            lemma_of[word] = stems[0]
        elif word in meanings or zipf(word, "en") > 2:
            lemma_of[word] = word
    lemmas = sorted(set(lemma_of.values()))

    chosen = {
        lemma: sorted(meanings[lemma], key=meanings[lemma].get, reverse=True)[:SENSES_PER_WORD]
        for lemma in lemmas
    }
    keys = sorted({key for keys in chosen.values() for key in keys})
    texts = [f"{', '.join(senses[key].words[:2])}: {senses[key].gloss}" for key in keys]
    print(f"en: {len(lemma_of)} words, {len(lemmas)} lemmas, {len(keys)} senses", flush=True)
    glossed = dict(zip(keys, centred(encode_english(texts)), strict=True))
    vectors = word_weight * centred(encode_english([f"a {lemma}" for lemma in lemmas]))
    for vector, lemma in zip(vectors, lemmas, strict=True):
        meaning = np.zeros_like(vector)
        for key in chosen[lemma]:
            broader = sum(glossed.get(other, 0) for other in senses[key].broader)
            meaning += meanings[lemma][key] * (glossed[key] + broader_weight * broader)
        vector += unit(meaning)
    return Table(lemmas, unit(vectors), lemma_of)


def read_thesaurus(path):
    """OpenThesaurus's groups of single words, each with its broader terms."""
    groups = []
    for line in dict.fromkeys(path.read_text(encoding="utf-8").splitlines()):
        if not line.startswith("-|"):
            continue
        synonyms = []
        broader = []
        for entry in line.split("|")[1:]:
            word = re.sub(r"\(.*?\)", "", entry).strip()
            if word.isalpha() and not re.search("Unterbegriff|Antonym|Gegenteil", entry):
                (broader if "Oberbegriff" in entry else synonyms).append(word)
        groups.append((synonyms, broader))
    return groups


def german_table(share, synonym_weight=1.4, broader_weight=0.5, last_part_weight=0.4):
    groups = read_thesaurus(share / "mythes/th_de_DE_v2.dat")
    groups_of = defaultdict(list)
    for number, (synonyms, _) in enumerate(groups):
        for word in synonyms:
            groups_of[word.lower()].append(number)

    # Where two words differ only in case, the noun wins: it sorts first.
    forms = dict(DefaultDictionaryFactory().get_dictionary("de").items())
    written = {}
    for word in sorted({*forms.values(), *(word for group in groups for word in group[0])}):
        if word.isalpha() and word[1:].islower():
            written.setdefault(word.lower(), word)
    lemma_of = {word: word for word in written if word in groups_of or written[word].istitle()}
    for form, lemma in sorted(forms.items()):
        if form.isalpha() and lemma.lower() in written:
            lemma_of.setdefault(form.lower(), lemma.lower())
    lemma_of = {word: word for word in written} | lemma_of
    # Rare short words would let misspellings pass for words or compounds.
    lemma_of = {
        word: lemma for word, lemma in lemma_of.items() if len(word) > 3 or zipf(word, "de") > 3.2
    }

    # A long word is mostly a compound, which `base_form` can take apart.
    def worth(word):
        return zipf(word, "de") - 0.07 * len(word) + 0.4 * (word in groups_of)

    lemmas = sorted(sorted(set(lemma_of.values())), key=worth, reverse=True)[:GERMAN_LEMMAS]
    row_of = {lemma: row for row, lemma in enumerate(lemmas)}
    own = centred(encode_german([GERMAN_CARRIER.format(written[lemma]) for lemma in lemmas]))

    # The model knows common words, and judges rare ones by their spelling.
    trust = np.array([np.clip(zipf(lemma, "de") - 1.5, 0.3, 2.5) for lemma in lemmas])

    def mean_of(words):
        rows = [row_of[word.lower()] for word in words if word.lower() in row_of]
        weights = [trust[row] / max(len(groups_of.get(lemmas[row], ())), 1) ** 0.5 for row in rows]
        return unit(np.array(weights) @ own[rows])

    meanings = np.array(
        [
            unit(mean_of(synonyms) + broader_weight * mean_of(broader))
            for synonyms, broader in groups
        ]
    )
    vectors = own * trust[:, None] / 2
    for vector, lemma in zip(vectors, lemmas, strict=True):
        vector += synonym_weight * unit(meanings[groups_of.get(lemma, [])].sum(axis=0))
    vectors = unit(vectors)
    for row, lemma in enumerate(lemmas):
        for cut in range(3, len(lemma) - 3):
            first_part_known = lemma[:cut] in lemma_of or lemma[:cut] + "en" in row_of
            if first_part_known and lemma[cut:] in row_of and written[lemma[cut:]].istitle():
                vectors[row] += last_part_weight * vectors[row_of[lemma[cut:]]]
                break
    vectors = unit(vectors)

    # A word too rare for a row of its own takes that of its most typical synonym.
    stand_in = {lemma: lemma for lemma in lemmas}
    for word, numbers in groups_of.items():
        synonyms = [other.lower() for other in groups[numbers[0]][0] if other.lower() in row_of]
        if synonyms and word not in stand_in:
            likeness = vectors[[row_of[other] for other in synonyms]] @ meanings[numbers[0]]
            stand_in[word] = synonyms[likeness.argmax()]
    lemma_of |= {lemma: lemma for lemma in lemmas}
    words = [word for word, lemma in lemma_of.items() if lemma in stand_in]
    words = [word for word in words if word in stand_in or zipf(word, "de")]
    words = sorted(words, key=worth, reverse=True)[:GERMAN_WORDS]
    print(f"de: {len(words)} words, {len(lemmas)} lemmas", flush=True)
    return Table(lemmas, vectors, {word: stand_in[lemma_of[word]] for word in words})


def arrays_of(table, dimensions, whitening=0.5):
    """Centre, keep the main axes, even out their spread in part, and round each row to int8."""
    vectors = table.vectors - table.vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ axes[:, -dimensions:] / variances[-dimensions:] ** (whitening / 2)
    reduced *= 127 / np.abs(reduced).max(axis=1, keepdims=True)
    row_of = {lemma: row for row, lemma in enumerate(table.lemmas)}
    words = sorted(table.lemma_of)
    return {
        "format": np.array(FORMAT),
        "words": np.frombuffer("".join(f"{word}\n" for word in words).encode(), dtype=np.uint8),
        "rows": np.array([row_of[table.lemma_of[word]] for word in words], dtype=np.uint16),
        "vectors": reduced.round().astype(np.int8),
    }


def one_word_names(path):
    """The shapes that each name of one word stands for, in a list such as pentomino-en.toml."""
    shapes_of = defaultdict(set)
    for shape, lists in tomllib.loads(path.read_text(encoding="utf-8"))["shapes"].items():
        for entry in ",".join(text for key, text in lists.items() if key != "letter").split(","):
            pattern = re.sub(r"^(der|die|das) ", "", entry.strip().partition(":")[0])
            if re.fullmatch(r"\w+|\([\w| ]+\)", pattern):
                for name in pattern.strip("()").split("|"):
                    if name.isalpha() and len(name) > 2:
                        shapes_of[name.lower()].add(shape)
    return shapes_of


def agreement(vectors_of, path):
    """The number of names, and how often the nearest one and three others share a name's shape."""
    shapes_of = one_word_names(path)
    vectors = vectors_of(list(shapes_of))
    shapes = list(shapes_of.values())
    same = np.array([[bool(one & other) for other in shapes] for one in shapes])
    same &= vectors.any(axis=1)[:, None]
    likeness = vectors @ vectors.T
    likeness[likeness > 0.9999] = -1  # the name itself and its other forms
    nearest = np.take_along_axis(same, np.argsort(-likeness, axis=1)[:, :3], axis=1)
    return len(shapes), nearest[:, 0].mean(), nearest.mean()


def report(vectors, language, sources):
    def vectors_of(names):
        return vectors.of([vectors.base_form(name) or name for name in names])

    for family in ("pentomino", "tangram"):
        count, first, three = agreement(vectors_of, sources / f"{family}-{language}.toml")
        print(f"{family}-{language}: {count} names, nearest {first:.1%}, nearest three {three:.1%}")


def main():
    makers = {"en": (english_table, 96), "de": (german_table, 80)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("languages", nargs="+", choices=makers)
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="Debian's data")
    arguments = parser.parse_args()
    for language in arguments.languages:
        make, dimensions = makers[language]
        arrays = arrays_of(make(arguments.share), dimensions)
        np.savez(ASSETS / "vectors" / f"{language}.npz", **arrays)
        report(WordVectors(arrays, language), language, ASSETS / "sources")


if __name__ == "__main__":
    main()
