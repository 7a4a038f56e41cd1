//! Where a pretrained model's files are: in a folder, in a cache, or on the Hugging Face hub.

use std::env;
use std::path::{Path, PathBuf};

use geo_core::{Error, Result};

/// Whether `path` is no file or folder, and could name a model on the hub, as `owner/model` does.
/// What looks like a mistyped path is never sent there.
pub fn is_hub_name(path: &Path) -> bool {
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let extension = path.extension().unwrap_or_default().as_encoded_bytes();
    let Some((owner, model)) = path.to_str().and_then(|name| name.split_once('/')) else { return false };
    let is_file_name = !extension.is_empty() && extension.iter().all(u8::is_ascii_alphabetic);
    is_name(owner) && is_name(model) && !is_file_name && !Path::new(owner).exists()
}

pub(super) struct Store {
    name: PathBuf,
    /// Where files may be. Fetched ones go into the last.
    folders: Vec<PathBuf>,
    /// Where Python's client marks the files that the model lacks.
    lacking: Option<PathBuf>,
    on_hub: bool,
}

impl Store {
    pub fn new(name: &Path) -> Result<Self> {
        let mut store =
            Self { name: name.into(), folders: vec![name.into()], lacking: None, on_hub: is_hub_name(name) };
        if store.on_hub {
            let set = |variable| env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
            let caches =
                set("XDG_CACHE_HOME").unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
            let home = set("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
            let folder = format!("models--{}", name.to_string_lossy().replace('/', "--"));
            // What Python's client has fetched serves too.
            let theirs = set("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub")).join(&folder);
            let commit = std::fs::read_to_string(theirs.join("refs/main"));
            store.folders =
                commit.iter().map(|commit| theirs.join("snapshots").join(commit.trim())).collect();
            store.lacking = commit.ok().map(|commit| theirs.join(".no_exist").join(commit.trim()));
            store.folders.push(home.join("geokg").join(folder));
        } else if !name.is_dir() {
            let hint = "name a folder with config.json, vocab.txt and model.safetensors, \
                or a model on the hub as OWNER/NAME, such as google-bert/bert-base-chinese";
            return Err(store.fault("there is no such folder", hint));
        }
        Ok(store)
    }

    pub fn fault(&self, finding: impl Into<String>, hint: &str) -> Error {
        Error::Pretrained { name: self.name.clone(), finding: finding.into(), hint: hint.into() }
    }

    /// The file, if it is on this machine already.
    pub fn local(&self, file: &str) -> Option<PathBuf> {
        self.folders.iter().map(|folder| folder.join(file)).find(|path| path.is_file())
    }

    pub fn required(&self, file: &str) -> Result<PathBuf> {
        let hint = "check the name; a model needs config.json, vocab.txt and model.safetensors";
        self.file(file)?.ok_or_else(|| self.fault(format!("it has no {file}"), hint))
    }

    /// `None` if the model has no such file.
    pub fn file(&self, file: &str) -> Result<Option<PathBuf>> {
        if let found @ Some(_) = self.local(file) {
            return Ok(found);
        }
        // A marker spares asking again, so that a model once fetched works offline.
        let lacks = |path: &PathBuf| {
            path.with_added_extension("absent").exists()
                || self.lacking.iter().any(|marks| marks.join(file).exists())
        };
        let Some(path) =
            self.folders.last().map(|folder| folder.join(file)).filter(|path| self.on_hub && !lacks(path))
        else {
            return Ok(None);
        };
        let endpoint = env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
        let endpoint = endpoint.as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/');
        let url = format!("{endpoint}/{}/resolve/main/{file}", self.name.display());
        let found = download(&url, &path).map_err(|reason| {
            let hint = "check the name; set HF_ENDPOINT to a mirror that you can reach; \
                or put config.json, vocab.txt and model.safetensors in a folder, and name that";
            self.fault(
                format!("it is no file or folder, and {file} cannot be fetched from the hub: {reason}"),
                hint,
            )
        })?;
        if !found && !["config.json", "model.safetensors"].contains(&file) {
            geo_core::write_whole(&path.with_added_extension("absent"), |_| Ok(()))?;
        }
        Ok(found.then_some(path))
    }
}

/// Says whether the hub has the file.
#[cfg(feature = "hub")]
fn download(url: &str, path: &Path) -> Result<bool, Box<dyn std::error::Error>> {
    use std::time::Duration;

    use ureq::tls::{RootCerts, TlsConfig};

    if env::var("HF_HUB_OFFLINE")
        .is_ok_and(|value| ["1", "true", "yes", "on"].contains(&&*value.to_lowercase()))
    {
        return Err("HF_HUB_OFFLINE is set".into());
    }
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    #[allow(deprecated, reason = "the other provider needs CMake and minutes to build")]
    let tls = tls.unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    let agent = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(Duration::from_secs(15)))
        .timeout_recv_response(Some(Duration::from_secs(300)))
        .timeout_recv_body(Some(Duration::from_secs(7200)));
    let mut body = match agent.build().new_agent().get(url).call() {
        Err(ureq::Error::StatusCode(404)) => return Ok(false),
        response => response?.into_body(),
    };
    // A network's login page would otherwise stay in the cache.
    if body.mime_type() == Some("text/html") {
        return Err("the server sent a web page".into());
    }
    geo_core::write_whole(path, |out| std::io::copy(&mut body.as_reader(), out).map(drop))?;
    Ok(true)
}

#[cfg(not(feature = "hub"))]
fn download(_: &str, _: &Path) -> Result<bool, Box<dyn std::error::Error>> {
    Err("this program was built without the feature `hub`".into())
}
