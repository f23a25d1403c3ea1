//! Compiles the .proto files with protox, so that users need no protoc.

use std::{env, error::Error, fs, path::PathBuf};

use prost::Message;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=mindwire");
    let descriptors = protox::compile(["mindwire/v1/service.proto", "mindwire/v1/inspect.proto"], ["."])?;
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("descriptors.bin"), descriptors.encode_to_vec())?;
    // Most frames have none, and every frame is moved several times.
    let packed = ["percepts", "events", "reports"].map(|list| format!("BodyFrame.packed_{list}"));
    let packed =
        packed.into_iter().chain(["commands", "emotions", "phases"].map(|list| format!("MindFrame.packed_{list}")));
    let mut config = prost_build::Config::new();
    for field in packed {
        config.boxed(format!(".mindwire.v1.{field}"));
    }
    #[cfg(feature = "grpc")]
    config.service_generator(tonic_prost_build::configure().service_generator());
    config.compile_fds(descriptors)?;
    Ok(())
}
