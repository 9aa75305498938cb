"""Words as classifiers in plain scikit-learn, sharing no code with the product's."""

from collections import defaultdict

import numpy as np
from sklearn.linear_model import LogisticRegression

from pentogame.resolve.base import Resolver


def paper_features(scene):
    largest = max(piece.size for piece in scene.pieces)
    return [
        {
            f"shape {scene.family} {piece.shape}": 1,
            "size": piece.size / largest,
            **dict(zip("rgb", piece.rgb, strict=True)),
            "x": piece.x * scene.placed,
            "y": piece.y * scene.placed,
            "middle x": (1 - 2 * abs(0.5 - piece.x)) * scene.placed,
            "middle y": (1 - 2 * abs(0.5 - piece.y)) * scene.placed,
        }
        for piece in scene.pieces
    ]


class PlainWac(Resolver):
    """Fits a word when it is first needed, and again after each round that adds to its rows."""

    def __init__(self, examples, *, adapt=True, weight=True, features=paper_features, tol=1e-4):
        self._features, self._adapt, self._weight, self._tol = features, adapt, weight, tol
        names = {name for example in examples for row in features(example.scene) for name in row}
        self._columns = sorted(names)
        self._background = defaultdict(list)
        for example in examples:
            self._note(self._background, example, 1)
        self.forget()

    def forget(self):
        self._own, self._fitted = defaultdict(list), {}

    def learn(self, example):
        if self._adapt:
            self._note(self._own, example, 3)
            for word in example.tokens:
                self._fitted.pop(word, None)

    def start(self, scene):
        return self._matrix(scene), np.zeros(len(scene.pieces))

    def step(self, state, token):
        matrix, total = state
        if (found := self.classifier(token)) is None:
            return state
        predict, ability = found
        return matrix, total + predict(matrix) * (ability if self._weight else 1)

    def scores(self, state):
        return state[1]

    def classifier(self, word):
        """Its function from features to probabilities, and its referring ability."""
        if word not in self._fitted:
            self._fitted[word] = self._fit(word)
        return self._fitted[word]

    def rows(self, word):
        """Features, labels and weights, and each row's part in the sum of equation 2."""
        uses = self._background[word] + self._own[word]
        if sum(count for *_, count in uses) < 3:
            return None
        matrices, labels, weights, parts, _ = zip(*uses, strict=True)
        occurrences = sum(count for *_, count in uses)
        return (
            np.vstack(matrices),
            np.hstack(labels),
            np.hstack(weights),
            np.hstack(parts) / occurrences,
        )

    def _fit(self, word):
        if (rows := self.rows(word)) is None:
            return None
        matrix, labels, weights, parts = rows
        predict = regression(matrix, labels, weights, self._tol)
        return predict, parts @ predict(matrix)

    def _matrix(self, scene):
        rows = self._features(scene)
        return np.array([[row.get(name, 0) for name in self._columns] for row in rows], float)

    def _note(self, uses, example, weight):
        matrix = self._matrix(example.scene)
        labels, others = np.array(example.scene.ids) == example.target, len(matrix) - 1
        weights, parts = weight * np.where(labels, others, 1), np.where(labels, 1, -1 / others)
        for word in set(example.tokens):
            if word != "<sil>" and not word.endswith("-"):
                count = example.tokens.count(word)
                uses[word].append((matrix, labels, weights, count * parts, count))


def regression(matrix, labels, weights, tol=1e-4):
    """Weka's ridge of 100 is C=0.005 on features standardised with the rows' weights."""
    mean = np.average(matrix, axis=0, weights=weights)
    deviation = np.sqrt(weights @ (matrix - mean) ** 2 / (weights.sum() - 1))
    deviation[deviation < 1e-9] = np.inf
    fitted = LogisticRegression(C=0.005, tol=tol, max_iter=1000)
    fitted.fit((matrix - mean) / deviation, labels, sample_weight=weights)
    return lambda rows: fitted.predict_proba((rows - mean) / deviation)[:, 1]
