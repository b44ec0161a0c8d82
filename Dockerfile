# `wellworn serve`, with every extra and Chromium. docs/docker.md shows how to run it.
ARG BASE=docker.io/library/debian:bookworm-slim
FROM $BASE

# libatomic1 is for Playwright's own Node.js.
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        ca-certificates chromium-headless-shell fonts-liberation libatomic1 python3-venv tini tzdata \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
    && useradd --create-home --uid 1000 wellworn \
    && install --directory --owner wellworn --group wellworn /data

# The source is mounted, so nothing else of the folder ends up in the image.
# On Arm, chompjs has no wheel, so a compiler is there for this step.
RUN --mount=type=bind,target=/source \
    compiler=$([ "$(dpkg --print-architecture)" = amd64 ] || echo gcc libc6-dev python3-dev) \
    && if [ "$compiler" ]; then apt-get update -qq && apt-get install -qq --no-install-recommends $compiler; fi \
    && cp -r /source /tmp/source \
    && python3 -m venv /opt/wellworn \
    && /opt/wellworn/bin/pip install --quiet --no-cache-dir --constraint /source/requirements.lock "/tmp/source[all]" \
    && if [ "$compiler" ]; then apt-get purge -qq --autoremove $compiler; fi \
    && rm -rf /tmp/source /var/lib/apt/lists/*

ENV PATH=/opt/wellworn/bin:/usr/local/bin:/usr/bin:/bin WELLWORN_HOME=/data/home LANG=C.UTF-8
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 3000

HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 3000); c.request('GET', '/'); assert c.getresponse().status == 200"]

# tini collects the processes that Chromium leaves behind.
ENTRYPOINT ["tini", "-s", "--", "wellworn"]
CMD ["serve", "--host", "0.0.0.0"]
