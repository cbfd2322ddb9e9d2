"""The background process that indexes every session. `catch_up` starts it, with the index's lock held."""

import os
import sys

from resumo.catalog.index import writing
from resumo.catalog.indexer import add_files, erase_dropped
from resumo.catalog.listing import Scope
from resumo.catalog.project import Project


def build_index(project: Project) -> None:
    """The project's sessions first, and the newest first."""
    with writing() as database:
        for all_projects in (False, True):
            add_files(database, Scope(project, all_projects=all_projects).searched_files)
        erase_dropped(database)


if __name__ == "__main__":
    os.nice(10)
    build_index(Project.at(*sys.argv[1:]))
