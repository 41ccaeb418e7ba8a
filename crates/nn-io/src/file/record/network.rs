//! The records of each family's network. A matrix is a list of rows, a unit to a row.

use nn_core::{
    Block, Cells, Connection, Distance, Elman, ElmanWeights, Feedforward, Forecaster, Hopfield,
    Lattice, Layer, Network, Parameters, Real, Samples, Som,
};
use serde::{Deserialize, Serialize};

use super::text::Text;
use crate::{
    error::Error,
    family::{Map, Memory, Series, Trained},
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(in crate::file) enum NetworkRecord<T> {
    Mlp(Vec<LayerRecord<T>>),
    Perceptron(LayerRecord<T>),
    Hebb(LayerRecord<T>),
    Elman(SeriesRecord<T>),
    Hopfield(MemoryRecord<T>),
    Som(MapRecord<T>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::file) struct LayerRecord<T> {
    activation: Text,
    weights: Vec<Vec<T>>,
    biases: Option<Vec<T>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::file) struct SeriesRecord<T> {
    hidden: LayerRecord<T>,
    context: Vec<Vec<T>>,
    output: LayerRecord<T>,
    linear: Option<LayerRecord<T>>,
    horizon: usize,
    #[serde(default)]
    warm_up: usize,
    sequence: Option<Text>,
    time: Option<Text>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::file) struct MemoryRecord<T> {
    weights: Vec<Vec<T>>,
    thresholds: Option<Vec<T>>,
    #[serde(default)]
    patterns: Vec<PatternRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PatternRecord {
    name: Text,
    cells: Vec<i8>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::file) struct MapRecord<T> {
    width: usize,
    height: usize,
    hexagonal: bool,
    #[serde(default)]
    torus: bool,
    #[serde(default)]
    distance: DistanceRecord,
    weights: Vec<Vec<T>>,
    hits: Option<Vec<usize>>,
    labels: Option<Vec<usize>>,
    clusters: Option<Vec<usize>>,
    means: Option<Vec<Vec<T>>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum DistanceRecord {
    #[default]
    Euclidean,
    Cosine,
}

fn convert<S: Real, T: Real>(values: impl IntoIterator<Item = S>) -> Vec<T> {
    values.into_iter().map(|value| T::of(value.widen())).collect()
}

fn by_unit<S: Real, T: Real>(parameters: &Parameters<S>, block: Block) -> Vec<Vec<T>> {
    let matrix = parameters.view(block).transpose();
    (0..matrix.shape().rows()).map(|unit| convert(matrix.rows(unit..unit + 1).iter())).collect()
}

impl<T: Real> LayerRecord<T> {
    fn of<S: Real>(layer: &Connection, parameters: &Parameters<S>) -> Self {
        let biases = layer.biases.map(|biases| convert(parameters.view(biases).iter()));
        Self {
            activation: Text::of(layer.activation),
            weights: by_unit(parameters, layer.weights),
            biases,
        }
    }

    fn of_layer<S: Real>(layer: &Layer<S>) -> Self {
        Self::of(layer.network().output_layer(), layer.parameters())
    }

    fn restore(self) -> Result<Layer<T>, Error> {
        let activation = self.activation.0.parse().map_err(nn_core::Error::Activation)?;
        Ok(Layer::new(Samples::from_rows(self.weights)?, self.biases.as_deref(), activation)?)
    }
}

impl<T: Real> NetworkRecord<T> {
    pub(in crate::file) fn of<S: Real>(network: &Trained<S>) -> Self {
        match network {
            Trained::Mlp(network) => Self::Mlp(
                network
                    .layers()
                    .iter()
                    .map(|layer| LayerRecord::of(layer, network.parameters()))
                    .collect(),
            ),
            Trained::Perceptron(layer) => Self::Perceptron(LayerRecord::of_layer(layer)),
            Trained::Hebb(layer) => Self::Hebb(LayerRecord::of_layer(layer)),
            Trained::Elman(series) => {
                let network = series.forecaster.network();
                Self::Elman(SeriesRecord {
                    hidden: LayerRecord::of(network.hidden_layer(), network.parameters()),
                    context: by_unit(network.parameters(), network.block(ElmanWeights::Context)),
                    output: LayerRecord::of(network.output_layer(), network.parameters()),
                    linear: series.forecaster.linear().map(LayerRecord::of_layer),
                    horizon: series.horizon,
                    warm_up: series.warm_up,
                    sequence: series.sequence.as_ref().map(Text::of),
                    time: series.time.as_ref().map(Text::of),
                })
            }
            Trained::Hopfield(Memory { network, names }) => {
                let pattern = |(cells, name): (&[S], _)| PatternRecord {
                    name: Text::of(name),
                    cells: cells.iter().map(|cell| cell.widen() as i8).collect(),
                };
                Self::Hopfield(MemoryRecord {
                    weights: by_unit(network.parameters(), network.parameters().blocks()[0]),
                    thresholds: Some(convert(network.thresholds())),
                    patterns: network.patterns().iter().zip(names).map(pattern).collect(),
                })
            }
            Trained::Som(Map { som, hits, labels, clusters, means }) => Self::Som(MapRecord {
                width: som.lattice().width(),
                height: som.lattice().height(),
                hexagonal: som.lattice().cells() == Cells::Hexagonal,
                torus: som.lattice().is_torus(),
                distance: if som.distance() == Distance::Cosine {
                    DistanceRecord::Cosine
                } else {
                    DistanceRecord::Euclidean
                },
                weights: by_unit(som.parameters(), som.parameters().blocks()[0]),
                hits: hits.clone(),
                labels: labels.clone(),
                clusters: clusters.clone(),
                means: means
                    .as_ref()
                    .map(|means| means.iter().map(|mean| convert(mean.iter().copied())).collect()),
            }),
        }
    }

    pub(in crate::file) fn restore(self) -> Result<Trained<T>, Error> {
        Ok(match self {
            Self::Mlp(layers) => Trained::Mlp(Feedforward::from_layers(
                &layers.into_iter().map(LayerRecord::restore).collect::<Result<Vec<_>, _>>()?,
            )?),
            Self::Perceptron(layer) => Trained::Perceptron(layer.restore()?),
            Self::Hebb(layer) => Trained::Hebb(layer.restore()?),
            Self::Elman(SeriesRecord {
                hidden,
                context,
                output,
                linear,
                horizon,
                warm_up,
                sequence,
                time,
            }) => {
                let network = Elman::from_layers(
                    &hidden.restore()?,
                    Samples::from_rows(context)?,
                    &output.restore()?,
                )?;
                let forecaster =
                    Forecaster::new(network, linear.map(LayerRecord::restore).transpose()?)?;
                let [sequence, time] = [sequence, time].map(|name| name.map(|name| name.0));
                Trained::Elman(Box::new(Series { forecaster, horizon, warm_up, sequence, time }))
            }
            Self::Hopfield(MemoryRecord { weights, thresholds, patterns }) => {
                let mut network =
                    Hopfield::from_weights(Samples::from_rows(weights)?, thresholds.as_deref())?;
                if !patterns.is_empty() {
                    network.remember(Samples::from_rows(
                        patterns
                            .iter()
                            .map(|pattern| convert(pattern.cells.iter().copied().map(f32::from))),
                    )?)?;
                }
                Trained::Hopfield(Memory {
                    network,
                    names: patterns.into_iter().map(|pattern| pattern.name.0).collect(),
                })
            }
            Self::Som(MapRecord {
                width,
                height,
                hexagonal,
                torus,
                distance,
                weights,
                hits,
                labels,
                clusters,
                means,
            }) => {
                let lattice = Lattice::try_from((
                    width,
                    height,
                    if hexagonal { Cells::Hexagonal } else { Cells::Rectangular },
                    torus,
                ))?;
                let distance = match distance {
                    DistanceRecord::Euclidean => Distance::Euclidean,
                    DistanceRecord::Cosine => Distance::Cosine,
                };
                Trained::Som(Map {
                    som: Som::new(lattice, Samples::from_rows(weights)?)?.with_distance(distance),
                    hits,
                    labels,
                    clusters,
                    means,
                })
            }
        })
    }
}
