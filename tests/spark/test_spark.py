"""Real Spark, with two executors on this machine, against the embedded engine."""

import os
import sys

import numpy as np
import pandas as pd
import pytest

from fairness_core import Attribute, Outcome, Roles, Score, count_table, open_table
from tests.browser import driver

pytestmark = pytest.mark.filterwarnings("ignore")  # PySpark leaves its sockets to the collector

MASTER = "local-cluster[2,1,1024]"
ROLES = "--protected race --outcome repaid --favorable yes --score model.score"
LOOPBACK = {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_HOSTNAME": "127.0.0.1"}


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark")
    os.environ |= LOOPBACK | {"PYSPARK_PYTHON": sys.executable, "SPARK_SCALA_VERSION": "2.13"}
    settings = {
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.files.maxPartitionBytes": "200000",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
    }
    session = SparkSession.builder.master(MASTER).config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(scope="module")
def loans(tmp_path_factory):
    rng, rows = np.random.default_rng(0), 40_000
    race = rng.choice(["White", "Black", "white ", "Asian", ""], rows)
    score = rng.beta(4, 2, rows) - 0.05 * (race == "Black")
    repaid = np.where(rng.random(rows) < 0.1, "", np.where(rng.random(rows) < score, "yes", "no"))
    written = np.where(rng.random(rows) < 0.3, score.round(2), score).astype(str)
    written[::997] = "Exempt"
    frame = {
        "race": race,
        "repaid": repaid,
        "model.score": written,
        "amount": rng.integers(1, 90, rows),
    }
    path = tmp_path_factory.mktemp("data") / "loans.csv"
    pd.DataFrame(frame).to_csv(path, index=False)
    return path


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_both_engines_give_identical_counts(spark, loans, lower_is_better):
    roles = Roles(
        protected=Attribute(columns=["race"]),
        outcome=Outcome(column="repaid", favorable=["yes"]),
        score=Score(column="model.score", lower_is_better=lower_is_better),
        amount="amount",
    )
    embedded = count_table(open_table(loans), roles, decimals=2)
    remote = count_table(spark.read.csv(str(loans), header=True), roles, decimals=2)
    assert remote.frame.collect().equals(embedded.frame.collect())
    assert remote.origin.digest() == embedded.origin.digest()
    assert (len(remote.repeats()) < 1500, remote.repeats().sum()) == (True, 40_000)
    assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 3  # and the driver


@pytest.mark.parametrize("threshold", [0.29, 0.654321])
def test_an_audit_on_spark_is_exact(spark, fairlend, loans, threshold):
    options = f"{ROLES} --threshold {threshold}"
    remote, local = (
        fairlend.audit(loans, f"{options} --spark {MASTER}"),
        fairlend.audit(loans, options),
    )
    assert (remote["groups"], remote["excluded"]) == (local["groups"], local["excluded"])
    assert "Scores are counted in steps of 0.000" in remote["notes"][0]


def test_a_table_by_name_gives_the_frontier_and_the_report(spark, fairlend, loans, tmp_path):
    typed = spark.read.csv(str(loans), header=True).selectExpr(
        "race", "repaid", "try_cast(`model.score` as double) as `model.score`"
    )
    typed.createOrReplaceTempView("book")
    options = f"{ROLES} --test-size 0 --max-gap 0.02"
    (remote,) = fairlend.json("frontier", "book", f"{options} --spark {MASTER}")["thresholds"]
    (local,) = fairlend.json("frontier", loans, options)["thresholds"]
    assert remote["accuracy"] == pytest.approx(local["accuracy"], abs=2e-4)
    assert fairlend.run("report", "book", f"{ROLES} --spark {MASTER} -o {tmp_path}/r.html")[0] == 0
    assert "steps of 0.0001" in (tmp_path / "r.html").read_text()
    assert "Spark could not read" in fairlend.refusal(
        "frontier", "nope", f"{ROLES} --spark {MASTER}"
    )


def test_the_dashboard_works_from_the_counts(loans):
    arguments = [loans, "--spark", "local[1]", *ROLES.split()]
    with driver.serving(*arguments, environment=LOOPBACK) as server, driver.chromium() as browser:
        visitor = driver.Visitor(browser, server).open().settled()
        assert "Scores are counted in steps of 0.0001" in visitor.text
        assert visitor.go("Audit").rows("Groups")
        assert visitor.go("Stakeholders").rows("Choices")
        assert "this needs its rows" in visitor.go("Individuals").text
