FROM python:3.11-slim-bookworm AS dependencies
ENV DAREGA_HOME=/data HF_HOME=/data/cache PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1
RUN useradd --create-home --uid 1000 darega && install -d -m 700 -o darega -g darega /data
WORKDIR /home/darega
# The libraries alone first, so that a change of ours does not download them again.
COPY pyproject.toml README.md LICENSE /source/
RUN mkdir /source/annotation && touch /source/annotation/__init__.py && pip install /source

FROM dependencies AS training-dependencies
RUN pip install "/source[train]"

FROM training-dependencies AS training
COPY . /source
RUN pip install --no-deps --force-reinstall /source
USER darega
CMD ["darega", "runner", "--queue", "training"]

FROM caddy:2-alpine AS proxy
RUN adduser -D -u 1000 proxy
ENV XDG_DATA_HOME=/home/proxy/data XDG_CONFIG_HOME=/home/proxy/config
COPY --chown=proxy Caddyfile /etc/caddy/Caddyfile
USER proxy

FROM dependencies AS site
COPY . /source
RUN pip install --no-deps --force-reinstall /source
USER darega
EXPOSE 8000
CMD ["darega", "serve", "--host", "0.0.0.0"]
