//! Gathers a file's items into requests of bounded size, has them verified, and keeps the verdicts.
//!
//! A demand is either taken by the reader, which then enforces it, or goes to the scheme as an option. Any other ends
//! the examination. Each item is in one request, so cutting a file into several leaves its error bound as it is.

use super::Demands;
use anyhow::{Result, bail, ensure};
use pointgate_core::{Invalid, Options, Reason, Warning};
use pointgate_proofs::{
    Fault, Report, Waivers,
    kzg::Setup,
    request::{Datum, Draft, Member, Request},
    schemes::{
        self, ALLOW, Computed, Context, Description, Held, KEY_NAME, SOUNDNESS_BITS, snark_key::KEY, verify_sorted_out,
    },
    signatures::Network,
    snark::Key,
};

/// A request is sent off at this size. It is a hundred blobs, or some thousand proofs.
const REQUEST_BYTES: usize = 16 << 20;
/// What verifying an item takes beyond its bytes, and an entry of its lists.
const ITEM_BYTES: usize = 2 << 10;
const ENTRY_BYTES: usize = 128;
/// Bounds the report on a file of tiny items.
const MAX_INVALID: usize = 1 << 15;

/// Who verifies the requests.
pub struct Runner<'a> {
    /// A bad item passes with probability at most 2^-`soundness_bits`.
    pub soundness_bits: u32,
    /// The back end and the like, for work in this process.
    pub options: Options,
    /// For work in this process, if not the built-in one.
    pub kzg_setup: Option<&'static Setup>,
    /// Has a service do the work instead.
    pub service: Option<Service<'a>>,
}

type Service<'a> = &'a dyn Fn(&Description, &Request) -> Result<Report<Computed>>;

/// Something about one item, with the item's place in the file.
pub struct Located<T> {
    /// Its rank among the file's items.
    pub index: usize,
    /// Such as `$.data[2]` or `line 3`.
    pub location: String,
    /// What there is to say of it.
    pub value: T,
}

/// What was found in one file. Its lists are in the order of the items.
#[derive(Default)]
pub struct VerifiedFile {
    /// The kind of file, in words.
    pub layout: String,
    /// What one item is called.
    pub noun: &'static str,
    /// What a valid verdict means.
    pub checked: Vec<String>,
    /// What it leaves to the caller.
    pub not_checked: Vec<String>,
    /// The number of items, at least 1.
    pub count: usize,
    /// The items that are wrong, or that were not understood.
    pub invalid: Vec<Located<Invalid>>,
    /// The faults that were waived.
    pub warnings: Vec<Warning>,
    /// What was proved of valid items, where the file and not the caller said so: inputs, or a program's output.
    pub statements: Vec<Located<Member<'static>>>,
    /// What the scheme computed for valid items.
    pub results: Vec<Located<Computed>>,
}

impl VerifiedFile {
    /// The items that got no verdict.
    pub fn unsupported(&self) -> impl Iterator<Item = &Located<Invalid>> {
        self.invalid.iter().filter(|entry| entry.value.reason == Reason::Unsupported)
    }
}

pub(super) struct Examination<'a> {
    description: &'static str,
    demands: &'a Demands,
    runner: &'a Runner<'a>,
    /// The demands that the reader enforces.
    taken: Vec<&'static str>,
    /// A scheme may take some key, and yet not hold this reader's items to it.
    takes_key: bool,
    open: Option<OpenRequest>,
    found: VerifiedFile,
}

struct OpenRequest {
    scheme: &'static Description,
    /// The reader's own.
    options: Vec<Member<'static>>,
    draft: Draft,
    /// Each item's location, and the fault that kept it out of the draft.
    items: Vec<(String, Result<(), Fault>)>,
    bytes: usize,
}

impl<'a> Examination<'a> {
    pub fn new(description: &'static str, demands: &'a Demands, runner: &'a Runner<'a>) -> Self {
        Self {
            description,
            demands,
            runner,
            taken: Vec::new(),
            takes_key: false,
            open: None,
            found: VerifiedFile::default(),
        }
    }

    /// An option that the reader enforces itself. Like every demand, it is taken before [`begin`](Self::begin).
    pub fn take(&mut self, name: &'static str) -> &'a Datum<'static> {
        self.taken.push(name);
        let option = self.demands.options.iter().find(|option| option.name == name);
        option.map_or(&Datum::Absent, |option| &option.value)
    }

    pub fn take_inputs(&mut self) -> Option<&'a [String]> {
        self.take("inputs");
        self.demands.inputs.as_deref()
    }

    pub fn take_network(&mut self) -> Option<Network> {
        self.take("network");
        self.demands.network
    }

    pub fn take_versioned_hashes(&mut self) -> Option<&'a [[u8; 32]]> {
        self.take("versioned_hashes");
        self.demands.versioned_hashes.as_deref()
    }

    /// Says that the items are verified under a KZG setup.
    pub fn take_kzg_setup(&mut self) {
        self.take("kzg_setup");
    }

    pub fn allowed(&self) -> Waivers {
        self.demands.allowed
    }

    pub fn is_demanded(&self, name: &str) -> bool {
        self.demands.has(name)
    }

    /// Lets the caller's key go to the scheme. Gives that of `--key`, and none for one that a service has by name.
    pub fn take_key(&mut self) -> Option<Held<Key>> {
        self.takes_key = true;
        self.demands.key.as_ref().and_then(|key| key.prepared.downcast())
    }

    /// Fails unless the scheme takes the caller's key and options.
    pub fn try_scheme(&self, scheme: &str) -> Result<()> {
        let scheme = schemes::named(scheme)?;
        self.run(scheme, self.draft(scheme, &[])?).map(drop)
    }

    /// The items that follow are for this scheme, with these options beside the caller's.
    pub fn begin(&mut self, scheme: &str, options: Vec<Member<'static>>) -> Result<()> {
        if self.open.as_ref().is_none_or(|open| open.scheme.name != scheme || open.options != options) {
            self.send()?;
            let scheme = schemes::named(scheme)?;
            let draft = self.draft(scheme, &options)?;
            self.open = Some(OpenRequest { scheme, options, draft, items: Vec::new(), bytes: 0 });
        }
        Ok(())
    }

    /// The next item's fields, or what the reader found wrong with it.
    pub fn add(&mut self, location: impl ToString, item: Result<Vec<Member<'_>>, Fault>) -> Result<()> {
        if let Some(full) = self.open.as_ref().filter(|open| open.bytes >= REQUEST_BYTES) {
            let (scheme, options) = (full.scheme, full.options.clone());
            self.send()?;
            self.begin(scheme.name, options)?;
        }
        let open = self.open.as_mut().expect("a reader begins a scheme before its items");
        open.bytes += ITEM_BYTES + item.iter().flatten().map(|member| size(&member.value)).sum::<usize>();
        let drafted = match item {
            Ok(members) => Ok(open.draft.item(members)?),
            Err(fault) => Err(fault),
        };
        open.items.push((location.to_string(), drafted));
        self.found.count += 1;
        Ok(())
    }

    /// Has the report show what the next item claims, should it be valid.
    pub fn show(&mut self, location: impl ToString, statement: Member<'_>) {
        // As text, a long list of short inputs takes no more room than it did in the file.
        let json = serde_json::to_string(&statement.value).expect("bytes and text serialize");
        let value = Member { name: statement.name, value: Datum::Json(json.into()) };
        self.found.statements.push(Located { index: self.found.count, location: location.to_string(), value });
    }

    /// The verdicts, with the words that the report puts around them.
    pub fn finish(
        mut self,
        layout: &str,
        noun: &'static str,
        checked: &[&str],
        not_checked: &[&str],
    ) -> Result<VerifiedFile> {
        ensure!(self.found.count > 0, "it holds no {noun}: its list is empty");
        self.send()?;
        let mut found = self.found;
        found.statements.retain(|shown| found.invalid.binary_search_by_key(&shown.index, |bad| bad.index).is_err());
        let [checked, not_checked] = [checked, not_checked].map(|all| all.iter().map(ToString::to_string).collect());
        Ok(VerifiedFile { layout: layout.into(), noun, checked, not_checked, ..found })
    }

    fn draft(&self, scheme: &'static Description, own: &[Member<'static>]) -> Result<Draft> {
        let is_left = |name: &&str| !self.taken.contains(name);
        let mut left = self.demands.names().filter(is_left);
        let is_enforced = |name: &str| {
            scheme.fields.iter().any(|field| field.name == name)
                && (self.takes_key || ![KEY.name, KEY_NAME.name].contains(&name))
        };
        if let Some(name) = left.find(|name| !is_enforced(name)) {
            bail!("it is {}, to which --{} does not apply", self.description, name.replace('_', "-"));
        }
        let mut draft = scheme.draft();
        draft.options(self.demands.options.iter().filter(|option| is_left(&option.name)).chain(own).cloned())?;
        let waivers = Vec::from_iter(self.demands.allowed.iter().map(|waiver| waiver.name()));
        let sent_key = self.runner.service.and(self.demands.key.as_ref());
        draft.options([
            SOUNDNESS_BITS.with(u64::from(self.runner.soundness_bits)),
            ALLOW.with((!waivers.is_empty()).then(|| Datum::list(waivers))),
            KEY.with(sent_key.map(|key| &key.bytes)),
        ])?;
        Ok(draft)
    }

    fn run(&self, scheme: &'static Description, draft: Draft) -> Result<Report<Computed>> {
        let Runner { options, kzg_setup, service, .. } = *self.runner;
        let key = self.demands.key.as_ref().map(|key| key.prepared.clone());
        match service {
            Some(service) => service(scheme, &draft.finish()),
            None => Ok(scheme.verify(&draft.finish(), &Context::new(kzg_setup, key), options)?),
        }
    }

    fn send(&mut self) -> Result<()> {
        let Some(OpenRequest { scheme, draft, items, .. }) = self.open.take() else { return Ok(()) };
        let first = self.found.count - items.len();
        let (locations, drafted): (Vec<_>, Vec<_>) = items.into_iter().unzip();
        let report = verify_sorted_out(drafted, |_| self.run(scheme, draft))?;
        for invalid in report.invalid {
            let location = locations[invalid.index].clone();
            self.found.invalid.push(Located { index: first + invalid.index, location, value: invalid });
        }
        if let Some(Located { location, value, .. }) = self.found.invalid.first() {
            let is_bounded = self.found.invalid.len() <= MAX_INVALID;
            ensure!(
                is_bounded,
                "more than {MAX_INVALID} of its items are invalid; the first, {location}, is {}",
                value.reason
            );
        }
        for ((index, location), result) in (first..).zip(locations).zip(report.results) {
            self.found.results.extend(result.map(|value| Located { index, location, value }));
        }
        for warning in report.warnings {
            if !self.found.warnings.iter().any(|known| (known.code, &known.detail) == (warning.code, &warning.detail)) {
                self.found.warnings.push(warning);
            }
        }
        Ok(())
    }
}

fn size(datum: &Datum<'_>) -> usize {
    match datum {
        Datum::Bytes(bytes) => bytes.len(),
        Datum::Text(text) | Datum::Json(text) => text.len(),
        Datum::List(entries) => entries.iter().map(|entry| ENTRY_BYTES + size(entry)).sum(),
        _ => 0,
    }
}
