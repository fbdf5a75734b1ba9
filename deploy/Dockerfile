# Build from the project's root: docker build -f deploy/Dockerfile -t fairtable:2.0.0 .
ARG BASE=python:3.14-slim

FROM ${BASE} AS build
ENV PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1
WORKDIR /src
RUN python -m venv --without-pip /opt/fairtable
# Dependencies first, so that a change of code reuses their layer.
COPY requirements/image.txt requirements/
RUN python -m pip --python /opt/fairtable install --no-deps --requirement requirements/image.txt
COPY . .
RUN python -m pip --python /opt/fairtable install --no-deps .

FROM ${BASE}
LABEL org.opencontainers.image.title="Fairtable" \
      org.opencontainers.image.description="A turn-based game server that can prove what happened in any match" \
      org.opencontainers.image.licenses="MIT"
RUN useradd --uid 10001 --user-group --no-log-init --home-dir /var/lib/fairtable fairtable \
    && install -d -m 700 -o 10001 -g 10001 /var/lib/fairtable
COPY --from=build /opt/fairtable /opt/fairtable
ENV PATH=/opt/fairtable/bin:$PATH PYTHONUNBUFFERED=1 PYTHONDONTWRITEBYTECODE=1
# A number, since Kubernetes can't tell from a name that it isn't root.
USER 10001:10001
# Embedded mode keeps its data here. With Postgres, only /tmp need be writable.
WORKDIR /var/lib/fairtable
VOLUME /var/lib/fairtable
EXPOSE 8000
ENTRYPOINT ["fairtable"]
CMD ["serve", "--host", "*", "--port", "8000"]
