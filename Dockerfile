ARG BUILD_IMAGE=rust:1.95-slim-bookworm
ARG RUNTIME_IMAGE=alpine:3.23

FROM ${BUILD_IMAGE} AS build
WORKDIR /build
COPY Cargo.toml Cargo.lock ./
COPY src src
# Static, so that it runs on any runtime image. Naming the target keeps the flag away from procedural macros.
RUN RUSTFLAGS="-C target-feature=+crt-static" \
    cargo install --locked --path . --root /out --target "$(rustc --print host-tuple)"

FROM ${RUNTIME_IMAGE}
# skillcomb asks git for tracked and changed files. A base that is not Alpine has to bring its own.
RUN command -v git || apk add --no-cache git
COPY LICENSE /usr/local/share/licenses/skillcomb/
COPY --from=build /out/bin/skillcomb /usr/local/bin/
WORKDIR /src
ENTRYPOINT ["/usr/local/bin/skillcomb"]
