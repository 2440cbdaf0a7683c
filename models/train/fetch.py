"""Has Maven fetch the sources of every release in libraries.txt, into the folder that is given."""

import shutil
import subprocess
import sys
from pathlib import Path

OPENING = "<project><modelVersion>4.0.0</modelVersion><groupId>aprd</groupId><version>1</version>"


def releases() -> list[tuple[str, str]]:
    lines = Path(__file__).with_name("libraries.txt").read_text().splitlines()
    listed = (line.split() for line in lines if not line.startswith("#"))
    return [(artifact, version) for _, _, artifact, *versions in listed for version in versions]


def module(number: int, artifact: str, version: str, target: Path) -> str:
    group, name = artifact.split(":")
    return (
        f"{OPENING}<artifactId>m{number}</artifactId><packaging>pom</packaging><build><plugins><plugin>"
        "<artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>"
        "<executions><execution><phase>validate</phase><goals><goal>copy</goal></goals></execution></executions>"
        f"<configuration><artifactItems><artifactItem><groupId>{group}</groupId><artifactId>{name}</artifactId>"
        f"<version>{version}</version><classifier>sources</classifier>"
        f"<outputDirectory>{target.parent}</outputDirectory><destFileName>{target.name}</destFileName>"
        "</artifactItem></artifactItems></configuration></plugin></plugins></build></project>"
    )


def fetch(folder: Path) -> None:
    jars = {release: folder / release[0].replace(":", "_") / f"{release[1]}.jar" for release in releases()}
    missing = [release for release, jar in jars.items() if not jar.exists()]
    if not missing:
        return
    # A module for each jar, so that one which is not served does not stop the others.
    reactor = folder / "reactor"
    for number, release in enumerate(missing):
        (reactor / str(number)).mkdir(parents=True, exist_ok=True)
        (reactor / str(number) / "pom.xml").write_text(module(number, *release, jars[release]))
    modules = "".join(f"<module>{number}</module>" for number in range(len(missing)))
    (reactor / "pom.xml").write_text(
        f"{OPENING}<artifactId>all</artifactId><packaging>pom</packaging><modules>{modules}</modules></project>"
    )
    command = ["mvn", "--batch-mode", "--quiet", "--fail-never", "--threads", "8", "validate"]
    subprocess.run(command, cwd=reactor, check=True, stdout=subprocess.DEVNULL)
    shutil.rmtree(reactor)
    for artifact, version in (release for release in missing if not jars[release].exists()):
        print(f"Maven could not fetch {artifact}:{version}, so it is left out.", file=sys.stderr)


if __name__ == "__main__":
    fetch(Path(sys.argv[1]).resolve())
