FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/tagwise \
    && /opt/tagwise/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.13-slim
# Any uid can run the image. One that is in group 0, as `--user UID` and OpenShift arrange, can also write to these.
RUN useradd --uid 10001 --create-home tagwise \
    && install --directory --owner tagwise --group 0 --mode 775 /data /var/cache/tagwise
COPY --from=build /opt/tagwise /opt/tagwise
ENV PATH=/opt/tagwise/bin:$PATH \
    HF_HOME=/var/cache/tagwise/huggingface \
    NUMBA_CACHE_DIR=/var/cache/tagwise \
    PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data

# The image holds the encoder, so a container needs no way to the hub. For another: --build-arg ENCODER=NAME
ARG ENCODER=Xenova/all-MiniLM-L6-v2
ENV TAGWISE_ENCODER=$ENCODER
RUN python -c "from tagwise.services.meaning.finding import search_for; raise SystemExit(search_for('$ENCODER').wait().error)"

# One run of the demo compiles the numba kernels. A host with another kind of processor compiles its own, and keeps
# them only if it can write to the cache.
RUN tagwise demo --check

EXPOSE 8000
# Unlike urllib, http.client takes no proxy from the environment.
HEALTHCHECK --interval=10s --start-period=5m \
    CMD ["python", "-c", "import http.client as web; c = web.HTTPConnection('127.0.0.1:8000', timeout=5); c.request('GET', '/health/ready'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["tagwise"]
CMD ["serve", "--host", "0.0.0.0"]
