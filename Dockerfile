FROM python:3.11-slim-bookworm AS dependencies
ENV DAREGA_HOME=/data HF_HOME=/data/cache PYTHONUNBUFFERED=1
ENV PIP_NO_CACHE_DIR=1 PIP_CONSTRAINT=/source/constraints.txt
RUN useradd --create-home --uid 1000 darega && install -d -m 700 -o darega -g darega /data
WORKDIR /home/darega
# The libraries alone first, so that a change of ours does not download them again.
COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY nlp/versions.py /source/nlp/
RUN pip install /source

FROM dependencies AS training-dependencies
# On a GPU, PyTorch would otherwise want a C compiler.
ENV TORCH_DISABLE_NATIVE_JIT=1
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
