"""Rewrites jars.txt from Maven's own resolution of NEO4J_VERSION. Needs `mvn` on the path."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from graph.local.jars import NEO4J_VERSION, PINS, Jar, sha256_of

POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>erstwhile</groupId><artifactId>pins</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{NEO4J_VERSION}</version>
  </dependency></dependencies>
</project>"""


def _jar_at(path: Path, repository: Path) -> Jar:
    *group, artifact, version, _ = path.relative_to(repository).parts
    classifier = path.stem.removeprefix(f"{artifact}-{version}").removeprefix("-")
    return Jar(sha256_of(path), ".".join(group), artifact, version, classifier)


def main() -> None:
    with TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM)
        options = ["-DincludeScope=runtime", "-DoutputDirectory=lib", "-Dmdep.useRepositoryLayout"]
        subprocess.run(
            ["mvn", "-q", "-B", "dependency:copy-dependencies", *options], cwd=folder, check=True
        )
        repository = Path(folder, "lib")
        jars = [_jar_at(path, repository) for path in sorted(repository.rglob("*.jar"))]
    PINS.write_text("".join(f"{jar.sha256} {jar.coordinates}\n" for jar in jars))


if __name__ == "__main__":
    main()
