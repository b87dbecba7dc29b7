FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/tagwise \
    && /opt/tagwise/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home tagwise \
    && install --directory --owner tagwise /data /var/cache/tagwise
COPY --from=build /opt/tagwise /opt/tagwise
ENV PATH=/opt/tagwise/bin:$PATH \
    NUMBA_CACHE_DIR=/var/cache/tagwise \
    PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data

# One run of the demo compiles the numba kernels. The cache stays writable, because a host with another
# kind of processor has to compile its own.
RUN tagwise demo --check

EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=5m \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health/ready', timeout=5)"]
ENTRYPOINT ["tagwise"]
CMD ["serve", "--host", "0.0.0.0"]
