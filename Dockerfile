FROM python:3.13-slim-bookworm

# pg_dump, for `movieshop manage backup`. Bookworm's is version 15, like the server in compose.yaml.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home shop \
    && install --directory --owner shop --mode 700 /data

WORKDIR /src
COPY requirements.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY movieshop movieshop
COPY recommender recommender
COPY templates templates
RUN pip install --no-cache-dir --no-deps .

USER shop
WORKDIR /data
# The package's own folder is read-only, so compiled kernels are kept with the data.
ENV DATA_DIR=/data NUMBA_CACHE_DIR=/data/numba PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["movieshop"]
CMD ["web", "--host=0.0.0.0"]
