import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import haversine_distances
from support import write, xy

import mdscli
from mdscli.distances.sphere import east_and_north

RADIUS = 6371.0088
PLACES = np.random.default_rng(0).uniform([-90, -180], [90, 180], (30, 2))
WANTED = RADIUS * haversine_distances(np.radians(PLACES))


def measured(values, columns, **options):
    return mdscli.distance(pd.DataFrame(values, columns=columns), metric="haversine", **options).to_numpy()


@pytest.mark.parametrize(
    "columns, order",
    [
        (["a", "b"], [0, 1]),
        (["lon", "lat"], [1, 0]),
        (["Longitude (°E)", "y"], [1, 0]),
        (["decimalLongitude", "decimalLatitude"], [1, 0]),
        (["经度", "纬度"], [1, 0]),
        (["SITE_LONG", "latency", "SITE_LAT"], [1, 1, 0]),
    ],
)
def test_haversine_is_scikit_learns(columns, order):
    np.testing.assert_allclose(measured(PLACES[:, order], columns), WANTED, rtol=1e-12)


def test_one_place_however_it_is_written_and_its_antipode():
    got = measured([[90, 10.5], [90, -70], [12.5, 180], [12.5, -180], [-12.5, 0], [-12.5, 360]], ["lat", "lon"])
    assert got.diagonal(1)[::2].tolist() == [0, 0, 0]
    assert got.max() == pytest.approx(np.pi * RADIUS)


def test_east_and_north_across_the_date_line():
    east, north = east_and_north(np.array([[-18, 178.0], [-21, -175], [-14, -172], [-22, 166]])).T
    assert east.argsort().tolist() == [3, 0, 1, 2]
    assert north.argsort().tolist() == [3, 1, 0, 2]


def test_other_columns_are_carried_and_new_places_are_placed(cli):
    write("t.csv", "city,lon,height,lat\np,10.5,3.5,50\nq,12,80,54.5\nr,17,41,51\ns,13,7,47.5\n")
    fitted = cli.table("embed t.csv --metric haversine --save m.map")
    assert fitted.height.astype(float).tolist() == [3.5, 80, 41, 7]
    assert xy(cli.table("project m.map t.csv")) == pytest.approx(xy(fitted))


def test_degrees_need_a_choice_of_metric(cli):
    write("t.csv", "city,lon,lat\np,10.5,50\nq,12,54.5\nr,17,51\n")
    cli.refuses("embed t.csv", "--metric haversine", "--metric euclidean")
    assert cli.square("t.csv --metric euclidean")[0, 1] == pytest.approx(np.hypot(1.5, 4.5))
    write("metres.csv", "city,lon,lat\np,1000.5,5000\nq,1200,5400.5\nr,1700,5100\n")
    assert len(cli.table("embed metres.csv")) == 3


def test_refusals(cli):
    write("t.csv", "city,x,y\np,10.5,50\nq,120,54.5\nr,17,51\n")
    cli.refuses("embed t.csv --metric haversine", "'x' in row 'q'", "latitude")
    cli.refuses("embed $IRIS --metric haversine", "4 features", "--features")
    cli.refuses("embed t.csv --metric haversine --transform zscore", "--transform", status=2)
    cli.refuses("embed t.csv --metric haversine --missing mean", "--missing", status=2)
