"""Fits the intent model to the phrasings, and writes its network and alphabet. It takes 15 minutes."""

import platformdirs

from bot.intents.model import WEIGHTS_DIR
from bot.models.embedder import DEFAULT_MODEL, load_embedder
from training.intents.augmentation import Augmenter
from training.intents.corpus import read_asides, read_phrasings
from training.intents.fitting import embedded_cases, fit
from training.logistic import argument_parser, require_output


def main() -> None:
    parser = argument_parser(__doc__, WEIGHTS_DIR)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth line, as a trial")
    arguments = parser.parse_args()
    if arguments.every != 1:
        require_output(parser, arguments)

    phrasings = read_phrasings()[:: arguments.every]
    embedder = load_embedder(DEFAULT_MODEL, platformdirs.user_cache_path("paperbot"))
    augmenter = Augmenter(phrasings, read_asides())
    fit(phrasings, augmenter, embedded_cases(phrasings, augmenter, embedder), arguments.output)
    print(f"Fitted to {len(phrasings):,} phrasings, and wrote to {arguments.output}")


if __name__ == "__main__":
    main()
