"""Works out one variant's entries in a description, from its sources, its vectors and the flags."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from cipherbench.flows.hdl.reader import find_file
from cipherbench.harness.adding.answers import Answers, agrees, plausible_block, read_answers
from cipherbench.harness.adding.choices import Choices
from cipherbench.harness.adding.findings import Findings, NotACipherError
from cipherbench.harness.adding.questions import CoreQuestions
from cipherbench.harness.adding.segment_order import segment_order
from cipherbench.harness.adding.top import MASKED, Top
from cipherbench.harness.adding.variant_sources import VariantSources
from cipherbench.harness.adding.variants import Variant
from cipherbench.harness.adding.vector_search import UnsettledVectorsError, VectorSearch
from cipherbench.harness.designs.algorithm import Algorithm
from cipherbench.harness.designs.description import AlgorithmTable, DesignTable
from cipherbench.harness.designs.design import Design
from cipherbench.harness.designs.layouts.folders import shown
from cipherbench.harness.designs.layouts.xeda import Xeda
from cipherbench.harness.errors import InputError, unknown
from cipherbench.harness.running.runner import Runner
from cipherbench.harness.vectors.reader import vector_folder

_ASSUMED_BLOCK_BYTES = 16


class Survey:
    def __init__(
        self,
        root: Path,
        choices: Choices,
        ours: Mapping[str, Algorithm],
        new_runner: Callable[[], Runner] | None = None,
    ) -> None:
        """With `new_runner`, the core is asked in simulation for what nothing states."""
        self._new_runner = new_runner
        self._choices = choices
        self._ours = ours
        self._named = None if choices.model else ours.get(choices.algorithm or "")
        self._search = VectorSearch(root, self._named)
        self._sources = VariantSources(root, choices)

    def of(self, variant: Variant) -> Findings:
        found = Findings()
        xeda = Xeda(variant.path, variant.design) if variant.layout == "xeda" else None
        if xeda and xeda.is_masked:
            raise InputError(f"{variant.path}: {MASKED}")
        sources = self._sources.of(variant, found)
        top, core = Top(sources), CoreQuestions(sources, self._new_runner)
        try:
            sets = self._vectors(variant, xeda, *self._declared_widths(top))
        except UnsettledVectorsError as error:
            sets = self._answered(error, variant, xeda, top, core, found)
        ours = self._complete(variant, xeda, top, core, sets, found)
        if found.guesses:
            self._replace_guesses(core, self._draft(variant, ours, found), found)
        return found

    def _declared_widths(self, top: Top) -> tuple[int | None, int | None]:
        """Of the data and of the key."""
        port = "in_data" if self._is_full_block(top) else "pdi_data"
        choices = self._choices
        return choices.width or top.width(port), choices.key_width or top.width("sdi_data")

    def _answered(
        self,
        unsettled: UnsettledVectorsError,
        variant: Variant,
        xeda: Xeda | None,
        top: Top,
        core: CoreQuestions,
        found: Findings,
    ) -> list[Answers]:
        """The one candidate whose answers the core gives."""

        def is_answered(sets: list[Answers]) -> bool:
            trial = deepcopy(found)
            try:
                ours = self._complete(variant, xeda, top, core, sets, trial)
            except InputError:
                return False
            return core.gives_its_answers(self._draft(variant, ours, trial))

        answered = list(filter(is_answered, unsettled.candidates))
        if len(answered) == 1:
            chosen = shown(answered[0][0].path)
            found.notes.append(f"{chosen} is taken for its vectors, since it gives those answers")
            return answered[0]
        if core.obstacle and not answered:
            raise InputError(f"{unsettled}\nThe core could not be asked: {core.obstacle}")
        raise unsettled

    def _complete(
        self,
        variant: Variant,
        xeda: Xeda | None,
        top: Top,
        core: CoreQuestions,
        sets: list[Answers],
        found: Findings,
    ) -> Algorithm | None:
        """Adds all that follows from the vectors. Gives their algorithm, if it is one of ours."""
        full_block = self._is_full_block(top)
        port = "in_data" if full_block else "pdi_data"
        width, key_width = self._declared_widths(top)
        ours = self._recognise(sets)
        found.algorithm_name = ours.name if ours else self._name(xeda, sets[0])
        width = width or next(filter(None, (answers.width for answers in sets)), None)
        width = width or core.width(port)
        if "sdi_data" in top.ports and not any(answers.key_width for answers in sets):
            key_width = key_width or core.width("sdi_data")
        if width is None:
            raise InputError(f"{top.where}: cannot work out the ports' width. Give --width BITS")
        if not ours:
            block = width // 8 if full_block else self._block_bytes(top, xeda, sets, found)
            found.algorithm = _algorithm_table(sets[0], block)
        if self._choices.model:
            self._take_model(self._choices.model, sets[0], found)
        kind = ours.table.kind if ours else sets[0].kind
        top.check_ports(full_block, kind)
        self._describe(xeda, top, found)
        if full_block:
            self._full_block(top, kind, sets, width, found)
        else:
            self._api(top, width, key_width, sets, found)
            if xeda and found.design["hash_bits"] and not self._is_said_to_hash(xeda, sets):
                found.guesses.add("hashing")
            if kind != "hash":
                self._key_use(xeda, sets, found)
            if kind == "aead" and not any(answers.path.is_dir() for answers in sets):
                self._segments(variant, xeda, found)
        found.design |= {"checks": "api", "vectors": [answers.path for answers in sets]}
        found.facts["vectors"] = ", ".join(f"{shown(a.path)} ({a.count} cases)" for a in sets)
        return ours

    def _draft(self, variant: Variant, ours: Algorithm | None, found: Findings) -> Design:
        """The design as it stands so far, with no model of the user's."""
        keys = {"cipher": ""} | found.algorithm | {"model": None}
        name, place = variant.name, variant.folder / "designs.toml"
        algorithm = ours or Algorithm(name, AlgorithmTable.validated(keys, "the algorithm"), place)
        table = DesignTable.validated({"algorithm": "draft"} | found.design, name)
        return Design(name, algorithm, table, place, self._sources.library)

    def _replace_guesses(self, core: CoreQuestions, draft: Design, found: Findings) -> None:
        if "key reuse" in found.guesses and (reuses := core.reuses_key(draft)) is not None:
            if found.design["reuses_key"] and not reuses:
                found.notes.append(
                    "its vectors reuse a key, but in simulation it loses the key after some "
                    "operations. So every operation loads a key, and is timed with that"
                )
            found.design["reuses_key"] = reuses
            found.facts["key reuse"] = f"{'yes' if reuses else 'no'}, as simulation shows"
        if "hashing" in found.guesses and core.hashes(draft) is False:
            found.design["hash_bits"] = 0
            found.notes.append(
                "the vectors hold hashes, and it gets none of them right. Its description names "
                "no hash, so it is taken not to hash"
            )
        if "block" in found.guesses and (size := core.block_bytes(draft)):
            found.algorithm["block_bytes"] = size
            found.facts["block"] = f"{8 * size} bits, by the core's pauses in a long message"
        elif "block" in found.guesses:
            found.facts["block"] = f"{8 * _ASSUMED_BLOCK_BYTES} bits is a guess"
            found.notes.append(
                f"nothing states the block size, so it is taken as {8 * _ASSUMED_BLOCK_BYTES} "
                "bits. If that is no whole number of blocks, give --block-bits"
            )
        if core.obstacle:
            found.notes.append(f"the core could not be simulated to ask it: {core.obstacle}")

    def _is_full_block(self, top: Top) -> bool:
        """Refuses a top that is masked, or lacks a port that every core of its interface has."""
        if top.is_masked:
            raise InputError(f"{top.where}: {MASKED}")
        interface = self._choices.interface
        full_block = interface == "full-block" if interface else top.is_full_block
        try:
            top.check_ports(full_block)
        except InputError as error:
            raise (InputError if top.has_interface else NotACipherError)(error) from None
        return full_block

    def _vectors(
        self, variant: Variant, xeda: Xeda | None, width: int | None, key_width: int | None
    ) -> list[Answers]:
        """The main set comes first."""
        paths = [vector_folder(path) or path for path in self._choices.vectors]
        named = xeda.pdi_file if xeda else None
        if not paths and named and named.name.lower() == "pdi.txt" and named.is_file():
            own = read_answers(named.parent, width, key_width)
            # The testbench of a cipher's core may have been left pointing at its hashes.
            if own.kind != "hash" or not (xeda and xeda.value("lwc.aead.algorithm")):
                return [own]
        sets: list[Answers] = []
        for path in paths:
            # The user may name a folder of several sets, such as KAT.
            below = []
            if path.is_dir() and not find_file(path, "pdi.txt"):
                search = VectorSearch(path, self._named, levels_above=0)
                below = search.find(path, variant.label, width, key_width)
            sets += below or [read_answers(path, width, key_width)]
        sets = sets or self._search.find(variant.folder, variant.label, width, key_width)
        if not sets and self._choices.algorithm is None:
            raise UnsettledVectorsError(
                f"found no pdi.txt, sdi.txt and do.txt, and no NIST KAT file, for {variant.path}. "
                "Give --vectors PATH, or --algorithm NAME for one in `cipherbench list`",
                self._search.candidates(variant.folder, "", width, key_width),
            )
        return sorted(sets, key=lambda answers: answers.kind == "hash")

    def _recognise(self, sets: list[Answers]) -> Algorithm | None:
        name = self._choices.algorithm
        if self._choices.model:
            if not sets:
                raise InputError("--model is held against known answers first. Give --vectors PATH")
            return None
        if self._named:
            if sets and not agrees(self._named, sets[0]):
                raise InputError(
                    f"the vectors in {sets[0].path} are not those of {name}. "
                    "Give others with --vectors, or another --algorithm"
                )
            return self._named
        if not sets:
            missing = unknown("algorithm", name or "", self._ours)
            raise InputError(f"{missing}\nFor an algorithm of your own, give --vectors PATH")
        return self._ours_with(sets[0])

    def _ours_with(self, answers: Answers) -> Algorithm | None:
        return next((ours for ours in self._ours.values() if agrees(ours, answers)), None)

    def _take_model(self, model: Path, answers: Answers, found: Findings) -> None:
        if ":" in str(model):
            raise InputError(f"{model} has a colon in its path. Rename it")
        found.algorithm["model"] = model
        table = AlgorithmTable.validated({"cipher": ""} | found.algorithm, "the algorithm")
        algorithm = Algorithm(model.stem, table, model, is_trusted=True)
        for record in answers.records[:1]:
            algorithm.answer(record)  # to report its error, which `agrees` takes as a no
        if not agrees(algorithm, answers):
            raise InputError(f"the model {model} gives other answers than {answers.path}")
        if ours := self._ours_with(answers):
            found.notes.append(
                f"our model of {ours.name} gives these answers too, and yours is used. "
                f"To share the row of {ours.table.cipher}, add the core without --model"
            )

    def _name(self, xeda: Xeda | None, answers: Answers) -> str | None:
        key = "lwc.hash.algorithm" if answers.kind == "hash" else "lwc.aead.algorithm"
        return self._choices.algorithm or answers.name or (xeda.get(str, key) if xeda else None)

    def _block_bytes(
        self, top: Top, xeda: Xeda | None, sets: list[Answers], found: Findings
    ) -> int:
        bits = self._choices.block_bits or (xeda.block_bits if xeda else None)
        declared = top.constants.named("g_dblk_size") or top.constants.named("dblk_size")
        known = [(bits or 0) // 8, *(a.block for a in sets if a.kind == sets[0].kind)]
        if size := plausible_block(*known, (declared or 0) // 8):
            return size
        found.guesses.add("block")
        return _ASSUMED_BLOCK_BYTES

    def _describe(self, xeda: Xeda | None, top: Top, found: Findings) -> None:
        choices, reset = self._choices, self._choices.reset or top.reset
        found.design |= {
            "description": xeda.get(str, "description") if xeda else None,
            "author": choices.author or (xeda.author if xeda else None) or "unknown",
            "parameters": dict(choices.param),
            "reset": reset,
            "allow_fragile": choices.allow_fragile,
            "allow_stall_failures": choices.allow_stall_failures,
        }
        found.facts["reset"] = f"active {reset}"

    def _api(
        self, top: Top, width: int, key_width: int | None, sets: list[Answers], found: Findings
    ) -> None:
        is_caesar = width > 32 or top.name.lower() == "aead" or "do_last" not in top.ports
        key_width = key_width or next(filter(None, (a.key_width for a in sets)), None)
        digest = max((a.digest for a in sets), default=0) if sets and sets[0].kind != "hash" else 0
        found.design |= {
            "interface": self._choices.interface or ("caesar" if is_caesar else "lwc"),
            "width": width,
            "key_width": key_width,
            "two_pass": top.is_two_pass,
            "hash_bits": 8 * digest,
        }

    def _is_said_to_hash(self, xeda: Xeda, sets: list[Answers]) -> bool:
        """Vectors that neither the user nor the description names may be another variant's."""
        named = xeda.pdi_file is not None and xeda.pdi_file.parent == sets[0].path
        return bool(named or self._choices.vectors or xeda.value("lwc.hash.algorithm"))

    def _key_use(self, xeda: Xeda | None, sets: list[Answers], found: Findings) -> None:
        stated = xeda.get(bool, "lwc.aead.key_reuse", "lwc.aead.reuse_key") if xeda else None
        given, in_vectors = self._choices.reuses_key, any(answers.reuses_key for answers in sets)
        reuses = in_vectors or bool(stated) if given is None else given
        found.design["reuses_key"] = reuses
        found.facts["key reuse"] = "yes" if reuses else "no"
        # Vectors often reuse a key only for the decryption that follows an encryption.
        if given is None and stated != reuses:
            found.guesses.add("key reuse")
            guess = "no is a guess; if it can, give --reuses-key"
            found.facts["key reuse"] = "yes, as in its vectors" if reuses else guess

    def _segments(self, variant: Variant, xeda: Xeda | None, found: Findings) -> None:
        order = segment_order(self._choices.segment_order, xeda, variant.folder)
        found.design["segment_order"] = order
        usual = "npub, ad, data, tag; for another order, give --segment-order"
        found.facts["segments"] = ", ".join(order) or usual

    def _full_block(
        self, top: Top, kind: str, sets: list[Answers], width: int, found: Findings
    ) -> None:
        reuses_key = self._choices.reuses_key is not False
        found.design |= {"interface": "full-block", "width": width, "reuses_key": reuses_key}
        if kind == "block":
            found.design["decrypts"] = "in_decrypt" in top.ports
            return
        if kind != "aead":
            raise InputError(f"the full-block interface is not for an algorithm of the kind {kind}")
        sizes = {8 * len(record.message) // width for a in sets for record in a.records}
        blocks = self._choices.line_blocks or (sizes.pop() if len(sizes) == 1 else None)
        if not blocks:
            raise InputError(f"{top.where}: cannot work out a line's length. Give --line-blocks N")
        bounds = {"min_blocks": blocks, "max_blocks": blocks}
        found.design["limits"] = {"ad": False, "whole_blocks": True, **bounds}


def _algorithm_table(answers: Answers, block_bytes: int) -> dict[str, Any]:
    return {
        "kind": answers.kind,
        "key_bits": 8 * answers.key,
        "nonce_bits": 8 * answers.nonce,
        "tag_bits": 8 * (answers.digest if answers.kind == "hash" else answers.tag),
        "expands": answers.expands,
        "block_bytes": block_bytes,
    }
