//! Activations as text: a name, then any parameters after a colon, as in `ramp:2,0,1`.

use core::{fmt, str::FromStr};

use crate::{Activation, Error};

/// Each name, with what it means when no parameter follows.
const NAMED: [(&str, Activation); 11] = [
    ("linear", Activation::LINEAR),
    ("ramp", Activation::RAMP),
    ("threshold", Activation::THRESHOLD),
    ("sign", Activation::SIGN),
    ("sigmoid", Activation::SIGMOID),
    ("bipolar-sigmoid", Activation::BIPOLAR_SIGMOID),
    ("tanh", Activation::Tanh),
    ("relu", Activation::Relu),
    ("leaky-relu", Activation::LEAKY_RELU),
    ("softsign", Activation::Softsign),
    ("softmax", Activation::Softmax),
];

impl Activation {
    /// The parameters, in the order in which they are written.
    fn slots(&mut self) -> [Option<&mut f64>; 3] {
        match self {
            Self::Linear { slope } | Self::LeakyRelu { slope } => [Some(slope), None, None],
            Self::Sigmoid { gain } | Self::BipolarSigmoid { gain } => [Some(gain), None, None],
            Self::Ramp { slope: first, low, high }
            | Self::Threshold { cutoff: first, low, high } => [Some(first), Some(low), Some(high)],
            Self::Tanh | Self::Relu | Self::Softsign | Self::Softmax => [None, None, None],
        }
    }

    pub(crate) fn parameters(mut self) -> impl Iterator<Item = f64> {
        self.slots().map(|slot| slot.copied()).into_iter().flatten()
    }

    pub(crate) fn usage(self) -> Error {
        let expected = match self {
            Self::Linear { .. } => "linear:SLOPE, with a slope other than 0",
            Self::Ramp { .. } => "ramp:SLOPE,LOW,HIGH, with a positive slope and LOW below HIGH",
            Self::Threshold { .. } => "threshold:CUTOFF,LOW,HIGH, with LOW below HIGH",
            Self::Sigmoid { .. } => "sigmoid:GAIN, with a positive gain",
            Self::BipolarSigmoid { .. } => "bipolar-sigmoid:GAIN, with a positive gain",
            Self::LeakyRelu { .. } => "leaky-relu:SLOPE, with a slope of 0 or more",
            Self::Tanh | Self::Relu | Self::Softsign | Self::Softmax => "no parameter",
        };
        Error::Parameters { expected }
    }
}

impl FromStr for Activation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, parameters) =
            text.split_once(':').map_or((text, None), |(name, rest)| (name, Some(rest)));
        let named = NAMED.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        let mut activation = named.ok_or(Error::UnknownName)?.1;
        let usage = activation.usage();
        for (index, parameter) in
            parameters.into_iter().flat_map(|list| list.split(',')).enumerate()
        {
            let slot = activation.slots().into_iter().flatten().nth(index).ok_or(usage)?;
            *slot = parameter.trim().parse().map_err(|_| usage)?;
        }
        activation.checked()
    }
}

impl fmt::Display for Activation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((name, _)) = NAMED.iter().find(|(_, plain)| plain == self) {
            return f.write_str(name);
        }
        let kind = core::mem::discriminant;
        let name = NAMED.iter().find(|(_, plain)| kind(plain) == kind(self)).ok_or(fmt::Error)?.0;
        f.write_str(name)?;
        for (index, parameter) in self.parameters().enumerate() {
            write!(f, "{}{parameter}", if index == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}
