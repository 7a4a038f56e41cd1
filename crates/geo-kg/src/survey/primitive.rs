/// The paper's kinds of primitive (its section 3.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// `SUB`: a hazard, or a word that refers to one.
    Subject,
    /// `BOF`: a part of it.
    Part,
    /// `ATN`: an attribute's name.
    Attribute,
    /// `ATV`: a measurement.
    Measurement,
    /// `ATO`: a value in words.
    Quality,
    /// `NST`: a place, a lithology or a cause.
    Nested,
    /// `PRD`: a verb between two entities.
    Predicate,
    /// `PPRD`: either half of the paper's P…PRD, such as 以…为界.
    Frame,
    /// `MOD`: a hedge, negator, direction or condition.
    Modifier,
    /// `JNT`: what joins two of a kind.
    Joint,
}

impl Primitive {
    /// Each with its label.
    pub const ALL: [(Self, &str); 10] = [
        (Self::Subject, "SUB"),
        (Self::Part, "BOF"),
        (Self::Attribute, "ATN"),
        (Self::Measurement, "ATV"),
        (Self::Quality, "ATO"),
        (Self::Nested, "NST"),
        (Self::Predicate, "PRD"),
        (Self::Frame, "PPRD"),
        (Self::Modifier, "MOD"),
        (Self::Joint, "JNT"),
    ];

    /// The kind with this label, ours or the paper's.
    pub fn of(label: &str) -> Option<Self> {
        match label {
            "ATTN" => Some(Self::Attribute),
            "P…PRD" | "P...PRD" => Some(Self::Frame),
            _ => Self::ALL.into_iter().find(|&(_, own)| own == label).map(|(kind, _)| kind),
        }
    }

    /// Such as `SUB`.
    pub fn label(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}
