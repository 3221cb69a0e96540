//! A scheme as data, and the way from a request's options to a verifier.

use super::{
    Computed, Configured, Context, InlineKey, KeyKind, KeySource,
    scheme::{Scheme, refusal},
};
use crate::{
    Error, Options, Report, Waiver, Waivers,
    request::{Datum, Draft, Field, Kind, Record, Request},
};
use pointgate_core::same_name;

/// An option of every check.
pub const SOUNDNESS_BITS: Field = Field::new(
    "soundness_bits",
    2,
    Kind::Number,
    "Any one bad item is reported valid with probability at most 2^-soundness_bits. 128 by default.",
)
.narrow();
/// An option of every check.
pub const IDENTIFY: Field =
    Field::new("identify", 3, Kind::Flag { default: true }, "False asks for the verdict alone, as early as possible.");
/// An option of every scheme.
pub const ALLOW: Field = Field::new(
    "allow",
    15,
    Kind::List(&Kind::Name(|| Waiver::ALL.iter().map(|waiver| waiver.name()).collect())),
    "The codes of faults to waive. The answer lists those that it met under `warnings`.",
)
.pinnable();
/// An option of every scheme that takes a key, under a number that it has free.
pub const KEY_NAME: Field =
    Field::new("key_name", 6, Kind::Text, "In place of the key: its name in the directory of `serve --keys`.");

/// All that is known of a scheme before any request. The fields repeat those of the trait `Scheme`.
#[non_exhaustive]
pub struct Description {
    /// The end of its REST path, such as `blob-transactions`.
    pub name: &'static str,
    /// One sentence.
    pub summary: &'static str,
    /// A request's fields: the options, then `items`.
    pub fields: Vec<Field>,
    /// A [`Kind::Object`].
    pub item: &'static Kind,
    /// What it computes for a valid item, if anything.
    pub result: &'static [Field],
    /// The most bytes in the values of results, for each unit of weight.
    pub result_bytes: usize,
    /// What a call allocates whatever its weight, if that is much.
    pub call_bytes: usize,
    /// The size of a table that its first call makes, and the process keeps.
    pub table_bytes: usize,
    /// The kind of key that it takes, if any.
    pub key: Option<&'static KeyKind>,
    /// Whether a request may do without that key, because its items then bring keys of their own.
    pub items_may_bring_keys: bool,
    /// Whether its items gain by a [cache of their keys](Request::set_key_cache).
    pub caches_keys: bool,
    /// Whether REST takes a binary body, as the first field of one item.
    pub takes_binary_body: bool,
    example: fn(&mut Draft, bool) -> Result<(), Error>,
    configure: fn(Record<'_>, &Context) -> Result<Configured, Error>,
}

impl Description {
    pub(super) fn of<S: Scheme>() -> Self {
        let items = Field::new("items", 1, Kind::List(S::ITEM), "The items. Each gets a verdict of its own.");
        Self {
            name: S::NAME,
            summary: S::SUMMARY,
            fields: [&[SOUNDNESS_BITS, IDENTIFY], S::OPTIONS, &[ALLOW, items.required()]].concat(),
            item: S::ITEM,
            result: S::RESULT,
            result_bytes: S::RESULT_BYTES,
            call_bytes: S::CALL_BYTES,
            table_bytes: S::TABLE_BYTES,
            key: S::KEY,
            items_may_bring_keys: S::ITEMS_MAY_BRING_KEYS,
            caches_keys: S::CACHES_KEYS,
            takes_binary_body: S::TAKES_BINARY_BODY,
            example: S::example,
            configure: |options, context| Ok(Configured::new(S::configure(options, context)?, context.verifier)),
        }
    }

    /// Its method of the gRPC `Verifier`, such as `VerifyBlobTransactions`.
    pub fn grpc_method(&self) -> String {
        let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
        format!("Verify{}", String::from_iter(self.name.split('-').map(capitalised)))
    }

    /// An empty request.
    pub fn draft(&'static self) -> Draft {
        Draft::new(&self.fields)
    }

    /// A request that needs no other file, and is always the same. Its one item is valid, unless it is forged.
    pub fn example(&'static self, forge: bool) -> Result<Request, Error> {
        let mut draft = self.draft();
        (self.example)(&mut draft, forge).map(|()| draft.finish())
    }

    /// The key that these options give. The host finds or prepares it, and puts it in the [`Context`].
    pub fn key_source<'a>(&self, options: Record<'a>) -> Result<Option<KeySource<'a>>, Error> {
        let Some(kind) = self.key else { return Ok(None) };
        match (InlineKey::new(kind, options), options.get(KEY_NAME).text()) {
            (Some(_), Some(_)) => {
                Err(refusal(kind.field, format_args!("give `{}` or `key_name`, not both", kind.field)))
            }
            (inline, name) => Ok(inline.map(KeySource::Inline).or(name.map(KeySource::Named))),
        }
    }

    /// Checks a request's options, less `soundness_bits` and `identify`, which belong to a call.
    pub fn configure(&'static self, options: Record<'_>, context: &Context) -> Result<Configured, Error> {
        if context.key.is_none() && self.key_source(options)?.is_some() {
            return Err(refusal(KEY_NAME, "only a server has keys by name"));
        }
        let pinned = context.key.as_ref().and_then(|key| key.pins()).map(|pins| self.with_pins(options, pins));
        let pinned = pinned.transpose()?;
        let options = pinned.as_ref().map_or(options, Request::options);
        let verifier = context.verifier.allow(waivers(options)?.iter());
        (self.configure)(options, &Context { verifier, ..context.clone() })
    }

    /// Verifies a whole request in this process, and prepares its key if the context has none.
    pub fn verify(
        &'static self,
        request: &Request,
        context: &Context,
        call: Options,
    ) -> Result<Report<Computed>, Error> {
        let options = request.options();
        let mut context = context.clone();
        match self.key_source(options)? {
            Some(_) if context.key.is_some() => return Err(refusal(KEY_NAME, "the call has two keys")),
            Some(KeySource::Inline(inline)) => context.key = Some(inline.prepare()?),
            _ => {}
        }
        let asked = options.get(SOUNDNESS_BITS).number();
        let call = asked.map_or(call, |bits| call.soundness_bits(bits.try_into().unwrap_or(u32::MAX)));
        let call = if options.flag(IDENTIFY) { call } else { call.identify(false) };
        let items: Vec<_> = request.items().map(|item| item.record()).collect();
        self.configure(options, &context)?.verify(&items, call)
    }

    /// The options with those that the operator fixed for their key. Each pin is enforced or the request is refused, so
    /// a scheme that lacks a pinned option cannot use the key.
    fn with_pins(&'static self, options: Record<'_>, pins: Record<'_>) -> Result<Request, Error> {
        let granted = waivers(pins)?;
        if let Some(waiver) = waivers(options)?.iter().find(|waiver| !granted.contains(*waiver)) {
            return Err(refusal(ALLOW, format_args!("a named key takes `{waiver}` only from its options file")));
        }
        let mut merged = Vec::from_iter(options.options().filter(|option| option.name != ALLOW.name));
        for pin in pins.members() {
            let Some(&field) = self.fields.iter().find(|field| field.name == pin.name) else {
                let cause = format_args!("the server pins `{}` for this key, which {} lacks", pin.name, self.name);
                return Err(refusal(KEY_NAME, cause));
            };
            match (merged.iter().find(|option| option.name == pin.name).map(|option| &option.value), &pin.value) {
                (None, _) => merged.push(pin),
                (Some(Datum::Text(asked)), Datum::Text(fixed)) if same_name(asked, fixed) => {}
                (Some(asked), fixed) if asked == fixed => {}
                _ => return Err(refusal(field, "the server has another value for this key")),
            }
        }
        let mut draft = self.draft();
        draft.options(merged).map(|()| draft.finish())
    }
}

/// What the option `allow` waives.
pub(super) fn waivers(options: Record<'_>) -> Result<Waivers, Error> {
    options.texts(ALLOW).map(str::parse::<Waiver>).collect()
}
