FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/omoide \
 && /opt/omoide/bin/pip install --no-cache-dir --constraint constraints.txt '.[postgres]'

FROM python:3.11-slim
COPY --from=build /opt/omoide /opt/omoide
RUN useradd --uid 10001 --home-dir /var/lib/omoide --shell /usr/sbin/nologin omoide \
 && install -d -o omoide -g omoide -m 700 /var/lib/omoide
# The one volume holds the data folder, the backups beside it and the models.
ENV PATH=/opt/omoide/bin:$PATH \
    OMOIDE_DATA=/var/lib/omoide/data \
    OMOIDE_WEB__HOST=0.0.0.0 \
    XDG_CACHE_HOME=/var/lib/omoide/cache
USER 10001
WORKDIR /var/lib/omoide
VOLUME /var/lib/omoide
EXPOSE 8737
HEALTHCHECK --start-period=60s \
  CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8737); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["omoide"]
CMD ["run"]
