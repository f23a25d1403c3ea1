//! The files of the inspector's page, which are inside the program.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header;
use axum::http::uri::Authority;
use axum::response::IntoResponse;
use axum::routing::get;
use include_dir::{Dir, DirEntry, include_dir};

use crate::host::Host;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/inspector");

/// The page loads nothing from elsewhere, runs no inline script, and cannot turn a string into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

pub fn routes() -> Router<Arc<Host>> {
    add(Router::new(), &PAGE)
}

fn add(router: Router<Arc<Host>>, folder: &'static Dir) -> Router<Arc<Host>> {
    folder.entries().iter().fold(router, |router, entry| match entry {
        DirEntry::Dir(folder) => add(router, folder),
        DirEntry::File(file) => {
            let name = file.path().to_string_lossy();
            let Some(media_type) = media_type(&name) else { return router };
            let serve = get(move |State(host): State<Arc<Host>>, request: Request| async move {
                let headers = [
                    (header::CONTENT_TYPE, media_type.to_owned()),
                    (
                        header::CONTENT_SECURITY_POLICY,
                        format!("{POLICY}; frame-ancestors {}", framers(&host, &request)),
                    ),
                    (header::X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
                    // Another version may be serving this port tomorrow.
                    (header::CACHE_CONTROL, "no-cache".to_owned()),
                ];
                (headers, file.contents()).into_response()
            });
            let router = if name == "index.html" { router.route("/", serve.clone()) } else { router };
            router.route(&format!("/{name}"), serve)
        }
    })
}

fn media_type(name: &str) -> Option<&'static str> {
    let types = [
        (".html", "text/html; charset=utf-8"),
        (".js", "text/javascript; charset=utf-8"),
        (".css", "text/css; charset=utf-8"),
        (".svg", "image/svg+xml"),
    ];
    types.into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, media_type)| media_type)
}

/// Who may show the page in a frame: a viewer on the user's machine or under one of this server's names.
/// Any other page could lure a click onto an operator's button.
fn framers(host: &Host, request: &Request) -> String {
    let asked_for = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let asked_for = request.uri().authority().or(asked_for.as_ref()).map(Authority::host);
    let is_plain = |name: &&str| name.chars().all(|letter| letter.is_ascii_alphanumeric() || ".-".contains(letter));
    let own = host.settings.access.hosts.iter().map(String::as_str).chain(asked_for).filter(is_plain);
    let names = ["localhost", "*.localhost", "127.0.0.1"].into_iter().chain(own);
    // In a policy, `http:` stands for `https:` too.
    names.map(|name| format!("http://{name}:*")).collect::<Vec<_>>().join(" ")
}
