# One image with all three programs. By default it runs mind-server. See docs/operations.md.
ARG RUST_IMAGE=rust:1.95-slim-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

# The workspace with empty crates. It changes only with the manifests, so an edit does not rebuild the dependencies.
FROM ${RUST_IMAGE} AS skeleton
WORKDIR /source
COPY . .
RUN mkdir /skeleton \
    && find . -name 'Cargo.*' -exec cp --parents {} /skeleton \; \
    && echo 'fn main() {}' >/tmp/empty.rs \
    && find . -type f -regextype posix-extended -regex '.*/(lib|main|build|(bin|benches|examples)/.*)\.rs' \
        -exec install -D /tmp/empty.rs /skeleton/{} \;

FROM ${RUST_IMAGE} AS dependencies
WORKDIR /source
COPY --from=skeleton /skeleton .
RUN cargo build --release --locked --package mindwire --bins \
    && cargo clean --release --locked --workspace

FROM dependencies AS build
COPY . .
RUN cargo build --release --locked --package mindwire --bins \
    && install -D --strip --target-directory /programs \
        target/release/mindwire target/release/mind-server target/release/sim-world

FROM ${RUNTIME_IMAGE}
RUN groupadd --gid 10001 mindwire \
    && useradd --uid 10001 --gid mindwire --home-dir /data --no-create-home --shell /usr/sbin/nologin mindwire \
    && install --directory --owner mindwire --group mindwire /data
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /programs /usr/local/bin
COPY --chown=mindwire scenarios /scenarios
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
# The default store is a file in the working folder.
WORKDIR /data
ENV MINDWIRE_MINDS=/scenarios/dog-world MINDWIRE_LISTEN=0.0.0.0:50051 MINDWIRE_VIEWER=0.0.0.0:7700
EXPOSE 50051 7700
HEALTHCHECK --interval=5s --timeout=5s --start-period=30s CMD ["mind-server", "--probe"]
# With no shell around it, the program gets SIGTERM itself, and checkpoints its worlds.
CMD ["mind-server"]
